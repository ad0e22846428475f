import { proxy } from 'comlink';
import type { ModelName } from '../../../src/inference/models.ts';
import { t } from '../translate.ts';
import type { Adapter } from './adapter.ts';
import type { BrowserBackend } from './builds.ts';
import { WorkerClient, type WorkerApi } from './client.ts';
import { TooSlow } from './errors.ts';
import type { Progress, Report } from './inference.ts';

export type Job<T> = (api: WorkerApi, report: Report) => Promise<T>;

/** The stages in which the worker may be waiting for the GPU. */
const ON_GPU: Progress['stage'][] = ['start', 'check', 'run'];

/** One worker on one backend. Once stopped, it rejects every call. */
export class Runner {
  private readonly gpuTimeout: number;
  private readonly report: Report;
  /** Undefined until it is started. */
  backend?: BrowserBackend;
  threads = 1;
  private readonly worker = new WorkerClient();
  private readonly life = new AbortController();

  constructor(gpuTimeout: number, report: Report = () => undefined) {
    this.gpuTimeout = gpuTimeout;
    this.report = report;
  }

  findAdapter(): Promise<Adapter | undefined> {
    return this.call((api, report) => api.findAdapter(report));
  }

  async start(backend: BrowserBackend): Promise<void> {
    this.backend = backend;
    this.threads = await this.call((api, report) => api.start(backend, report));
  }

  check(name: ModelName): Promise<void> {
    return this.call((api, report) => api.check(name, report));
  }

  /** The milliseconds of one pass. */
  time(name: ModelName): Promise<number> {
    return this.call((api, report) => api.time(name, report));
  }

  /** A worker that hangs cannot say so, so the clock runs here. */
  async call<T>(job: Job<T>): Promise<T> {
    this.life.signal.throwIfAborted();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOver = false;
    const giveUp = (): void =>
      this.stop(new TooSlow(t('The GPU gave no answer in {seconds} s.', { seconds: this.gpuTimeout })));
    const watch: Report = (progress) => {
      // Reports have a channel of their own, so one can arrive after the result.
      if (isOver) return;
      clearTimeout(timer);
      if (this.backend !== 'wasm' && ON_GPU.includes(progress.stage))
        timer = setTimeout(giveUp, 1000 * this.gpuTimeout);
      this.report(progress);
    };
    try {
      return await this.worker.call((api) => job(api, proxy(watch)));
    } finally {
      isOver = true;
      clearTimeout(timer);
    }
  }

  /** Lends a second runner, which stops when this one does. */
  async withAnother<T>(use: (other: Runner) => Promise<T>): Promise<T> {
    const other = new Runner(this.gpuTimeout, this.report);
    const { signal } = this.life;
    signal.throwIfAborted();
    signal.addEventListener('abort', () => other.stop(signal.reason as Error));
    return use(other).finally(() => other.stop());
  }

  stop(reason = new Error('The worker has been stopped.')): void {
    this.life.abort(reason);
    this.worker.stop(reason);
  }
}
