import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { sharpReader } from '../../library/raster.ts';
import type { Segmenter } from '../../library/segmenter.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Prediction } from '../../src/inference/prediction.ts';
import { readPhotograph } from '../../src/pipeline/read-photograph.ts';

export interface Seen {
  prediction: Prediction;
  disc?: Disc;
}

export async function see(name: string, bytes: Uint8Array, segmenter: Segmenter): Promise<Seen> {
  const photograph = await readPhotograph({ name, bytes }, sharpReader);
  const { prediction, landmarks } = await segmenter.segment(photograph, { repair: false });
  return { prediction, disc: landmarks.disc };
}

/** The networks run once for each picture and set of weights, so the repair can be tried again quickly. */
export async function seeOnce(file: string, segmenter: Segmenter, cache: string): Promise<Seen> {
  const kept = path.join(cache, segmenter.model.sha256, path.basename(path.dirname(file)), `${path.basename(file)}.v8`);
  if (existsSync(kept)) return deserialize(readFileSync(kept)) as Seen;
  const seen = await see(file, readFileSync(file), segmenter);
  mkdirSync(path.dirname(kept), { recursive: true });
  writeFileSync(kept, serialize(seen));
  return seen;
}
