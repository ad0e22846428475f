// What test/fixtures/dicom/manifest.json expects, for the viewer and the command line alike.
import { mapClasses, sizeOf, type VesselMasks } from '../../src/classes';
import { unionOf } from '../../src/evaluation/score';
import { emptyMask, valueAt } from '../../src/image/image';
import manifest from '../fixtures/dicom/manifest.json';
import { diceOf } from './photographs';

export const ofKind = (...kinds: string[]) => manifest.filter(({ kind }) => kinds.includes(kind));
export const stemOf = (file: string): string => file.replace(/\.dcm$/, '');
export const GOOD = ofKind('reference', 'same', 'nearly');

/** Each picture whose pixels differ a little, with its reference. */
export const NEARLY = [
  ...ofKind('nearly').map(({ file, reference }) => [stemOf(file), stemOf(reference!)]),
  ['two-frames.frame2', 'clean'],
];

export const CAUSES: Record<string, RegExp> = {
  'refuse-truncated.dcm': /incomplete/,
  'refuse-truncated-jpeg.dcm': /incomplete/,
  'refuse-no-pixels.dcm': /no pixel data/,
  'refuse-black.dcm': /blank/,
  'refuse-ct.dcm': /not a photograph/,
  'refuse-not-retina.dcm': /no retina/,
  'refuse-huge-header.dcm': /does not match/,
};

export const NAMES: Record<string, string> = {
  'name-latin1.dcm': 'Müller^Zoë',
  'name-utf8.dcm': 'Żółć^Łucja=王^小東',
  'name-iso2022.dcm': 'Yamada^Tarou=山田^太郎=やまだ^たろう',
};

/** Where the reference's pixel (x, y) lies in a variant. */
const MIRRORED = (x: number, y: number) => [700 - x, y];
const PLACES: Record<string, (x: number, y: number) => number[]> = {
  'pair-right': MIRRORED,
  'two-frames.frame2': MIRRORED,
  'borders-text': (x, y) => [x + 288, y + 96],
};

export function expectNearly(stem: string, found: VesselMasks, reference: VesselMasks): void {
  const place = PLACES[stem] ?? ((x, y) => [x, y]);
  const masks = mapClasses(found, (mask) => {
    const aligned = emptyMask(sizeOf(reference));
    aligned.data.forEach((_, pixel) => {
      const [x, y] = place(pixel % aligned.width, Math.floor(pixel / aligned.width));
      aligned.data[pixel] = valueAt(mask, x, y);
    });
    return aligned;
  });
  if (stem.startsWith('redfree')) {
    expect(Object.keys(masks)).toEqual(['vessel']);
    expect(diceOf(masks.vessel!, unionOf(reference))).toBeGreaterThan(0.8);
  } else {
    expect(diceOf(masks.artery!, reference.artery!)).toBeGreaterThan(0.9);
    expect(diceOf(masks.vein!, reference.vein!)).toBeGreaterThan(0.9);
  }
}
