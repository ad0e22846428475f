// What a header alone rules out. The page imports this, so it must not import a decoder.
import { InputError } from '../errors.ts';
import type { Header } from '../image/photograph.ts';
import { PHOTOGRAPH_CLASSES, WIDE_FIELD_CLASSES } from './sop-classes.ts';

const WIDE_FIELD = 'The file is a wide-field photograph, which is outside what can be measured here.';
/** In degrees. Ordinary fundus cameras reach 60, and some 75. */
const WIDEST_FIELD = 80;

export function requirePhotographClass({ SOPClassUID, Modality }: Header): void {
  if (WIDE_FIELD_CLASSES.includes(SOPClassUID)) throw new InputError(WIDE_FIELD);
  if (PHOTOGRAPH_CLASSES.includes(SOPClassUID)) return;
  throw new InputError(
    `The file is not a photograph: its modality is ${Modality ?? 'unknown'}, SOP class ${SOPClassUID}.`,
  );
}

/** Such a picture still opens, since someone may have stored a SEG of it. */
export function requireFitForNetworks({ ImageType, HorizontalFieldOfView = 0 }: Header): void {
  if (HorizontalFieldOfView > WIDEST_FIELD) throw new InputError(WIDE_FIELD);
  // PS3.3 C.8.17.2.1.4.
  const dye = ImageType?.split('\\').find((value) => ['FA', 'ICG'].includes(value.trim()));
  if (dye)
    throw new InputError(`The file is an angiogram (${dye}). Only colour and red-free photographs are segmented.`);
}
