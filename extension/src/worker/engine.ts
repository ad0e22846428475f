import { messageOf } from '../../../src/errors.ts';
import type { ModelName, VesselModelName } from '../../../src/inference/models.ts';
import { t } from '../translate.ts';
import type { BrowserBackend } from './builds.ts';
import { Cancelled, isNamed } from './errors.ts';
import type { NetworkOutput, KeyedImage, Progress } from './inference.ts';
import { requireFasterGpu } from './race.ts';
import { Runner, type Job } from './runner.ts';
import { Verdicts } from './verdicts.ts';

export interface EngineSettings {
  backend: BrowserBackend | 'auto';
  /** The seconds that the GPU may take for any one step. */
  gpuTimeout: number;
}

/** What ran a job. */
export interface RanOn {
  backend: BrowserBackend;
  threads: number;
}

interface Started {
  backend: BrowserBackend;
  verdicts: Verdicts;
}

/**
 * Runs the networks one job at a time, on a backend where they have passed their checks.
 * A failure or a cancel discards the worker, so the next job starts clean.
 */
export class Engine {
  private readonly settings: () => EngineSettings;
  private readonly changed: () => void;
  /** Why WebGPU was given up. */
  fallback?: string;
  progress?: Progress;
  private runner?: Runner;
  private started?: Started;
  private queue: Promise<unknown> = Promise.resolve();
  private generation = 0;

  constructor(settings: () => EngineSettings, changed: () => void) {
    this.settings = settings;
    this.changed = changed;
  }

  segment(pixels: KeyedImage, model: VesselModelName): Promise<[NetworkOutput, RanOn]> {
    return this.enqueue(() => this.attempt(model, (api, report) => api.segment(pixels, model, report)));
  }

  /** Does what it can ahead of `segment`, for the picture that is wanted when its turn comes. */
  warm(wanted: () => Promise<KeyedImage> | undefined): Promise<void> {
    return this.enqueue(async () => {
      const pixels = await wanted();
      if (pixels) await this.attempt('tffm', (api, report) => api.warm(pixels, report));
    });
  }

  cancel(): void {
    this.generation++;
    this.reset(new Cancelled());
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const { generation } = this;
    const result = this.queue.then(() => {
      if (generation !== this.generation) throw new Cancelled();
      return work();
    });
    this.queue = result.catch(() => undefined).then(() => (this.progress = undefined));
    return result;
  }

  private async attempt<T>(model: VesselModelName, job: Job<T>): Promise<[T, RanOn]> {
    const runner = (this.runner ??= new Runner(this.settings().gpuTimeout, (progress) => this.report(progress)));
    let started = this.started;
    try {
      this.report({ stage: 'start' });
      started ??= await this.start(runner);
      // The disc network is small, so a bad GPU is soonest found out on it.
      for (const name of ['disc', model] as const) await this.requirePass(runner, started, name);
      return [await runner.call(job), { backend: started.backend, threads: runner.threads }];
    } catch (error) {
      if (error instanceof Cancelled || isNamed(error, 'InputError')) throw error;
      this.reset();
      if (isNamed(error, 'DownloadError')) throw error;
      if (runner.backend === 'wasm') {
        // What fails on both may not have been the GPU's fault.
        this.fallback = undefined;
        throw error;
      }
      this.fallback = messageOf(error);
      // Other faults are quick to meet again, and may not come back.
      if (isNamed(error, 'WrongAnswer', 'TooSlow')) started?.verdicts.refuse(this.fallback);
      return this.attempt(model, job);
    }
  }

  private async start(runner: Runner): Promise<Started> {
    const onGpu = await this.verdictsOfUsableGpu(runner);
    const backend = onGpu ? 'webgpu' : 'wasm';
    const verdicts = onGpu ?? (await Verdicts.open('wasm'));
    await runner.start(backend);
    return (this.started = { backend, verdicts });
  }

  private async verdictsOfUsableGpu(runner: Runner): Promise<Verdicts | undefined> {
    const settings = this.settings();
    if (settings.backend === 'wasm' || this.fallback !== undefined) return undefined;
    const adapter = await runner.findAdapter();
    if (!adapter && settings.backend === 'webgpu') throw new Error(t('The browser offers no GPU.'));
    // A software adapter takes minutes where WebAssembly takes seconds, so it counts as none.
    if (!adapter || (adapter.isSoftware && settings.backend === 'auto')) return undefined;
    const verdicts = await Verdicts.open('webgpu', { adapter, settings });
    this.fallback = verdicts.refusal;
    return this.fallback === undefined ? verdicts : undefined;
  }

  private async requirePass(runner: Runner, { backend, verdicts }: Started, name: ModelName): Promise<void> {
    if (verdicts.hasPassed(name)) return;
    await runner.check(name);
    if (backend === 'webgpu' && this.settings().backend === 'auto') await requireFasterGpu(runner, name);
    verdicts.pass(name);
  }

  private report(progress: Progress): void {
    this.progress = progress;
    this.changed();
  }

  private reset(reason?: Error): void {
    this.runner?.stop(reason);
    this.runner = this.started = undefined;
  }
}
