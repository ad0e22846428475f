import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sharpReader } from '../../library/raster.ts';
import { masksFromLabels } from '../../src/evaluation/labels.ts';
import type { VesselMasks } from '../../src/image/classes.ts';
import type { Mask } from '../../src/image/image.ts';
import type { Photograph } from '../../src/image/photograph.ts';
import { readPhotograph } from '../../src/pipeline/read-photograph.ts';
import { ROOT } from './programs.ts';

export const SAMPLE = path.join(ROOT, 'samples/retina.jpg');
export const FIXTURES = path.join(ROOT, 'test/fixtures/dicom');

export const bytesOf = (file: string): Uint8Array => new Uint8Array(readFileSync(path.resolve(FIXTURES, file)));

/** @param file A path, or the name of a DICOM fixture. */
export function photographOf(file: string, frame = 1): Promise<Photograph> {
  return readPhotograph({ name: path.basename(file), bytes: bytesOf(file) }, sharpReader, frame);
}

export async function goldenMasks(model: string): Promise<VesselMasks> {
  return masksFromLabels((await photographOf(path.join(ROOT, `models/golden/${model}.png`))).image);
}

export const areaOf = ({ data }: Mask): number => data.reduce((area, value) => area + value, 0);

export function diceOf(a: Mask, b: Mask): number {
  return (2 * a.data.reduce((both, value, i) => both + (value & b.data[i]), 0)) / (areaOf(a) + areaOf(b));
}

export const isSame = (a: { data: Uint8Array }, b: { data: Uint8Array }): boolean =>
  Buffer.compare(a.data, b.data) === 0;

/** Places in pair-left.dcm. */
export const PLACES = {
  upperVein: { x: 400, y: 182 },
  lowerTrunk: { x: 110, y: 408 },
  disc: { x: 105, y: 290 },
  fovea: [330, 342, 358, 370].map((x) => ({ x, y: 320 })),
};
