// What test/fixtures/dicom/manifest.json expects, for the viewer and the command line alike.
import sharp from 'sharp';
import { encodePng } from '../../library/encode.ts';
import { mapClasses, sizeOf, unionOf, type VesselMasks } from '../../src/image/classes.ts';
import { emptyMask, valueAt } from '../../src/image/image.ts';
import manifest from '../fixtures/dicom/manifest.json' with { type: 'json' };
import { diceOf, photographOf } from './photographs.ts';

export const ofKind = (...kinds: string[]) => manifest.filter(({ kind }) => kinds.includes(kind));
export const stemOf = (file: string): string => file.replace(/\.dcm$/, '');
export const GOOD = ofKind('reference', 'same', 'nearly');

/**
 * Each picture whose pixels differ a little, with its reference.
 * The networks are not symmetric, so a mirrored file is compared with the result of `mirroredClean`.
 */
export const NEARLY = [
  ...ofKind('nearly').map(({ file, reference, expected }) => [
    stemOf(file),
    expected.endsWith('mirrored') ? 'mirrored' : stemOf(reference!),
  ]),
  ['two-frames.frame2', 'mirrored'],
];

/** The clean file's pixels, mirrored, as a PNG. */
export async function mirroredClean(): Promise<Buffer> {
  return sharp(await encodePng((await photographOf('clean.dcm')).image))
    .flop()
    .toBuffer();
}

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

/** Where the reference's first pixel lies in a variant. */
const OFFSETS: Record<string, number[]> = { 'borders-text': [288, 96] };

export function expectNearly(stem: string, found: VesselMasks, reference: VesselMasks): void {
  const [left, top] = OFFSETS[stem] ?? [0, 0];
  const masks = mapClasses(found, (mask) => {
    const { width, height, data } = emptyMask(sizeOf(reference));
    return { width, height, data: data.map((_, i) => valueAt(mask, left + (i % width), top + Math.floor(i / width))) };
  });
  if (stem.startsWith('redfree')) {
    expect(Object.keys(masks)).toEqual(['vessel']);
    expect(diceOf(masks.vessel!, unionOf(reference))).toBeGreaterThan(0.8);
  } else {
    expect(diceOf(masks.artery!, reference.artery!)).toBeGreaterThan(0.9);
    expect(diceOf(masks.vein!, reference.vein!)).toBeGreaterThan(0.9);
  }
}
