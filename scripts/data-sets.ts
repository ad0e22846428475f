import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { loadNetwork } from '../library/load-network.ts';
import { sharpReader } from '../library/raster.ts';
import type { VesselMasks } from '../src/image/classes.ts';
import type { RgbImage } from '../src/image/image.ts';
import { masksOf, predict, prepare } from '../src/inference/prediction.ts';

export function readPicture(file: string): Promise<RgbImage> {
  return sharpReader.decode(readFileSync(file));
}

export function foldersIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isFile())
    .map(({ name }) => name);
}

export const setsOf = (data: string): string[] => foldersIn(path.join(data, 'images'));

/** The photographs of DATA/images/SET, each with its labels in DATA/labels/SET. */
export function picturesOf(data: string, set: string): { name: string; image: string; labels: string }[] {
  return readdirSync(path.join(data, 'images', set))
    .sort()
    .map((file) => {
      const { name } = path.parse(file);
      return {
        name,
        image: path.join(data, 'images', set, file),
        labels: path.join(data, 'labels', set, `${name}.png`),
      };
    });
}

export type Segment = (image: RgbImage) => Promise<VesselMasks>;

/** A graph's masks without repair. */
export async function plainSegmenter(graph: string): Promise<Segment> {
  const network = await loadNetwork(graph);
  return async (image) => masksOf(await predict(prepare(image, network.side), network));
}
