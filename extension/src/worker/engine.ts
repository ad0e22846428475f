import { proxy } from 'comlink';
import { messageOf } from '../../../src/errors';
import { t } from '../ohif/translate';
import { WorkerClient, type WorkerApi } from './client';
import type { Progress } from './inference';
import type { Backend } from './builds';

export class Cancelled extends Error {}

type Job<T> = (api: WorkerApi, report: (progress: Progress) => void) => Promise<T>;

/** Runs the networks one job at a time. A failure or a cancel discards the worker, so the next job starts clean. */
export class Engine {
  started?: { backend: Backend; threads: number };
  /** Why WebGPU was given up. */
  fallback?: string;
  progress?: Progress;
  private readonly worker = new WorkerClient();
  private queue: Promise<unknown> = Promise.resolve();
  private generation = 0;

  constructor(
    private readonly preferred: () => Backend | 'auto',
    private readonly changed: () => void,
  ) {}

  run<T>(job: Job<T>): Promise<T> {
    const { generation } = this;
    const result = this.queue.then(() => {
      if (generation !== this.generation) throw new Cancelled();
      return this.attempt(job);
    });
    this.queue = result.catch(() => undefined).then(() => (this.progress = undefined));
    return result;
  }

  cancel(): void {
    this.generation++;
    this.reset(new Cancelled());
  }

  private async attempt<T>(job: Job<T>): Promise<T> {
    let backend = this.started?.backend;
    try {
      this.report({ stage: 'start' });
      const chosen = (backend ??= await this.chooseBackend());
      this.started ??= await this.worker.call((api) => api.start(chosen));
      return await this.worker.call((api) =>
        job(
          api,
          proxy((progress: Progress) => this.report(progress)),
        ),
      );
    } catch (error) {
      if (error instanceof Cancelled || (error as Error).name === 'InputError') throw error;
      this.reset(new Error(messageOf(error)));
      if (backend !== 'webgpu') throw error;
      this.fallback = t('WebGPU failed, so WebAssembly took over. {reason}', { reason: messageOf(error) });
      return this.attempt(job);
    }
  }

  private async chooseBackend(): Promise<Backend> {
    if (this.fallback) return 'wasm';
    const preferred = this.preferred();
    return preferred === 'auto' ? this.worker.call((api) => api.bestBackend()) : preferred;
  }

  private report(progress: Progress): void {
    this.progress = progress;
    this.changed();
  }

  private reset(reason: Error): void {
    this.started = undefined;
    this.worker.stop(reason);
  }
}
