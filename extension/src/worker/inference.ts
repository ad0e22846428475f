import { transfer } from 'comlink';
import { classEntries, type VesselMasks } from '../../../src/classes';
import type { RgbImage } from '../../../src/image/image';
import { findLandmarks, type Landmarks } from '../../../src/measure/landmarks';
import { assessQuality, requireRetina, type Quality } from '../../../src/quality/quality';
import { proposeRepairs } from '../../../src/repair/repair';
import type { ModelName, VesselModelName } from '../../../src/segmentation/models';
import type { Network } from '../../../src/segmentation/network';
import { masksOf, predict, prepare, type Prediction } from '../../../src/segmentation/prediction';
import { bestBackend, startRuntime, type Backend, type Runtime } from './runtime';
import { fetchWeights } from './weights';

export interface Progress {
  stage: 'download' | 'start' | 'run' | 'trace';
  share?: number;
}

export interface NetworkOutput extends ReturnType<typeof proposeRepairs> {
  prediction: Prediction;
  masks: VesselMasks;
  landmarks: Landmarks;
  quality: Quality;
  networkMs: number;
}

type Report = (progress: Progress) => void;

let runtime: Runtime | undefined;
const networks = new Map<ModelName, Network>();

async function network(name: ModelName, report: Report): Promise<Network> {
  if (!runtime) throw new Error('The runtime has not been started.');
  const known = networks.get(name);
  if (known) return known;
  const weights = await fetchWeights(name, (share) => report({ stage: 'download', share }));
  report({ stage: 'start' });
  const opened = await runtime.open(weights);
  networks.set(name, opened);
  return opened;
}

/** The page makes one call at a time, since overlapping WebGPU runs throw. */
export const inference = {
  bestBackend,

  async start(backend: Backend): Promise<{ backend: Backend; threads: number }> {
    runtime = await startRuntime(backend);
    return { backend, threads: runtime.threads };
  },

  async warm(report: Report): Promise<void> {
    await network('tffm', report);
    await network('disc', report);
  },

  async segment(image: RgbImage, model: VesselModelName, report: Report): Promise<NetworkOutput> {
    const [vesselNetwork, discNetwork] = [await network(model, report), await network('disc', report)];
    report({ stage: 'run' });
    const prepared = prepare(image, vesselNetwork.side);
    const started = performance.now();
    const prediction = await predict(prepared, vesselNetwork);
    const networkMs = performance.now() - started;
    report({ stage: 'trace' });
    const masks = masksOf(prediction);
    const landmarks = await findLandmarks(image, prediction.field, discNetwork);
    const quality = assessQuality({ image, prediction, landmarks });
    requireRetina(quality);
    const output = {
      prediction,
      masks,
      landmarks,
      quality,
      networkMs,
      ...proposeRepairs(prediction, masks, landmarks.disc),
    };
    return transfer(output, [prediction.logits.buffer, ...classEntries(masks).map(([, { data }]) => data.buffer)]);
  },
};
