import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadNetwork, modelPath } from '../../cli/platform/load-network';
import { sharpReader } from '../../cli/platform/raster';
import type { VesselMasks } from '../../src/classes';
import type { RgbImage } from '../../src/image/image';
import { findLandmarks, type Landmarks } from '../../src/measure/landmarks';
import { measureVessels } from '../../src/measure/measure';
import { quantitiesOf } from '../../src/report/rows';
import { repairMasks } from '../../src/repair/repair';
import { MODELS, type ModelName, type VesselModelName } from '../../src/segmentation/models';
import type { Network } from '../../src/segmentation/network';
import { masksOf, predict, prepare, type Prediction } from '../../src/segmentation/prediction';

export interface Segmented {
  image: RgbImage;
  prediction: Prediction;
  landmarks: Landmarks;
  plain: VesselMasks;
  repaired(): VesselMasks;
}

export type Values = Record<string, number | undefined>;

export const CACHE = process.env.TFFM_STUDY_CACHE ?? path.join('.cache', 'agreement');
const networks = new Map<ModelName, Promise<Network>>();

function networkCalled(name: ModelName): Promise<Network> {
  const network = networks.get(name) ?? loadNetwork(modelPath(name), 1);
  networks.set(name, network);
  return network;
}

/** Keeps the logits on disk, so that a change to the measurements is studied again in seconds. */
function cached(network: Network, name: ModelName): Network {
  const folder = path.join(CACHE, MODELS[name].sha256);
  return {
    side: network.side,
    async run(rgb) {
      const file = path.join(folder, createHash('sha1').update(rgb).digest('hex'));
      if (!existsSync(file)) {
        mkdirSync(folder, { recursive: true });
        writeFileSync(`${file}.part`, await network.run(rgb));
        renameSync(`${file}.part`, file);
      }
      return new Float32Array(new Uint8Array(readFileSync(file)).buffer);
    },
  };
}

export async function segment(image: RgbImage, model: VesselModelName = 'tffm'): Promise<Segmented> {
  const network = cached(await networkCalled(model), model);
  const prediction = await predict(prepare(image, network.side), network);
  const landmarks = await findLandmarks(image, prediction.field, await networkCalled('disc'));
  const plain = masksOf(prediction);
  return { image, prediction, landmarks, plain, repaired: () => repairMasks(prediction, plain, landmarks.disc).masks };
}

export function valuesOf(masks: VesselMasks, { prediction, landmarks }: Segmented): Values {
  const quantities = quantitiesOf(measureVessels({ masks, field: prediction.field, landmarks }));
  return Object.fromEntries(quantities.map(({ id, value }) => [id, value]));
}

export function readPicture(file: string): Promise<RgbImage> {
  return sharpReader.decode(readFileSync(file));
}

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

export function printTable(header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${lines.join('\n')}\n`);
}
