import { transfer } from 'comlink';
import type { RgbImage } from '../../../src/image/image.ts';
import { checkNetwork } from '../../../src/inference/check.ts';
import { findLandmarks, type Landmarks } from '../../../src/inference/landmarks.ts';
import type { ModelName, VesselModelName } from '../../../src/inference/models.ts';
import type { Network } from '../../../src/inference/network.ts';
import { prepare, type Prediction, type PreparedPhotograph } from '../../../src/inference/prediction.ts';
import { readingStartOf, runPipeline } from '../../../src/pipeline/pipeline.ts';
import { findAdapter, type Adapter } from './adapter.ts';
import type { BrowserBackend } from './builds.ts';
import { loadRuntime, type Runtime } from './runtime.ts';
import { fetchWeights } from './weights.ts';

export interface Progress {
  stage: 'download' | 'start' | 'check' | 'run' | 'trace';
  share?: number;
}

export interface NetworkOutput {
  start: ReturnType<typeof readingStartOf>;
  prediction: Prediction;
  networkMs: number;
}

export interface KeyedImage {
  /** The same for as long as the pixels are. */
  key: number;
  image: RgbImage;
}

interface Prepared {
  key: number;
  prepared: PreparedPhotograph;
  landmarks: Landmarks;
}

export type Report = (progress: Progress) => void;

let runtime: Runtime | undefined;
const networks = new Map<ModelName, Network>();
const hasRun = new Set<Network>();
let lastPrepared: Prepared | undefined;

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

/** What either vessel network needs of a photograph. The last one is kept. */
async function prepareOnce({ key, image }: KeyedImage, side: number, report: Report): Promise<Prepared> {
  if (lastPrepared?.key === key && lastPrepared.prepared.side === side) return lastPrepared;
  const discNetwork = await network('disc', report);
  report({ stage: 'run' });
  const prepared = prepare(image, side);
  return (lastPrepared = { key, prepared, landmarks: await findLandmarks(image, prepared.field, discNetwork) });
}

/** The page makes one call at a time, since overlapping WebGPU runs throw. */
export const inference = {
  findAdapter(report: Report): Promise<Adapter | undefined> {
    report({ stage: 'start' });
    return findAdapter();
  },

  /** Gives the number of threads. */
  async start(backend: BrowserBackend, report: Report): Promise<number> {
    report({ stage: 'download' });
    runtime = await loadRuntime(backend);
    return runtime.threads;
  },

  async check(name: ModelName, report: Report): Promise<void> {
    const checked = await network(name, report);
    report({ stage: 'check' });
    await checkNetwork(checked, name);
    hasRun.add(checked);
  },

  /** The milliseconds of one pass. */
  async time(name: ModelName, report: Report): Promise<number> {
    const timed = await network(name, report);
    report({ stage: 'check' });
    const rgb = new Float32Array(3 * timed.side ** 2).fill(0.5);
    const started = performance.now();
    await timed.run(rgb);
    return performance.now() - started;
  },

  /** Does what it can while the reader is still looking at the photograph. */
  async warm(pixels: KeyedImage, report: Report): Promise<void> {
    const vesselNetwork = await network('tffm', report);
    const { prepared } = await prepareOnce(pixels, vesselNetwork.side, report);
    report({ stage: 'run' });
    // WebGPU compiles its shaders in the first run.
    if (runtime?.backend === 'webgpu' && !hasRun.has(vesselNetwork)) await vesselNetwork.run(prepared.rgb);
    hasRun.add(vesselNetwork);
  },

  async segment(pixels: KeyedImage, model: VesselModelName, report: Report): Promise<NetworkOutput> {
    const vesselNetwork = await network(model, report);
    const { prepared, landmarks } = await prepareOnce(pixels, vesselNetwork.side, report);
    report({ stage: 'run' });
    const started = performance.now();
    let networkMs = 0;
    const output = await runPipeline({
      ...{ image: pixels.image, prepared, network: vesselNetwork, isShipped: true, repair: true },
      landmarks: () => landmarks,
      onStage(stage) {
        if (stage !== 'network') return;
        networkMs = performance.now() - started;
        report({ stage: 'trace' });
      },
    });
    hasRun.add(vesselNetwork);
    const { prediction } = output;
    return transfer({ start: readingStartOf(output, true), prediction, networkMs }, [prediction.logits.buffer]);
  },
};
