import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadNetwork, modelPath } from '../../library/load-network.ts';
import type { VesselMasks } from '../../src/image/classes.ts';
import type { RgbImage } from '../../src/image/image.ts';
import { findLandmarks } from '../../src/inference/landmarks.ts';
import { MODELS, type ModelName, type VesselModelName } from '../../src/inference/models.ts';
import type { Network } from '../../src/inference/network.ts';
import { prepare } from '../../src/inference/prediction.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import { runPipeline, type PipelineOutput } from '../../src/pipeline/pipeline.ts';
import { quantitiesOf } from '../../src/report/rows.ts';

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

/** Refuses no picture, so that the studies see what the test for a retina would turn away. */
export async function segment(image: RgbImage, model: VesselModelName = 'tffm'): Promise<PipelineOutput> {
  const network = cached(await networkCalled(model), model);
  const prepared = prepare(image, network.side);
  const landmarks = async () => findLandmarks(image, prepared.field, await networkCalled('disc'));
  return runPipeline({ image, prepared, network, landmarks, isShipped: false, repair: true });
}

export function valuesOf(masks: VesselMasks, { prediction, landmarks }: PipelineOutput): Values {
  const quantities = quantitiesOf(measureVessels({ masks, field: prediction.field, landmarks }));
  return Object.fromEntries(quantities.map(({ id, value }) => [id, value]));
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${lines.join('\n')}\n`);
}
