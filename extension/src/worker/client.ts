import { wrap, type Remote } from 'comlink';
import { PRODUCT } from '../../../src/product.ts';
import type { analysisWith } from './analysis.ts';
import { DownloadError } from './errors.ts';
import type { inference } from './inference.ts';

type Exposed = ReturnType<typeof analysisWith> & typeof inference;
export type WorkerApi = Remote<Exposed>;

/** A worker that starts on first use and can be stopped in the middle of anything. */
export class WorkerClient {
  private running?: { worker: Worker; api: WorkerApi; pending: Set<(reason: Error) => void> };

  call<T>(use: (api: WorkerApi) => Promise<T>): Promise<T> {
    const { api, pending } = (this.running ??= this.start());
    return new Promise((resolve, reject) => {
      pending.add(reject);
      void use(api)
        .then(resolve, reject)
        .finally(() => pending.delete(reject));
    });
  }

  /** Rejects every call in progress with the reason. */
  stop(reason: Error): void {
    this.running?.worker.terminate();
    for (const reject of this.running?.pending ?? []) reject(reason);
    this.running = undefined;
  }

  private start() {
    // An earlier release's worker, from the browser's cache, would run that release's graphs.
    const worker = new Worker(`${window.PUBLIC_URL ?? '/'}tffm/worker.js?version=${PRODUCT.version}`);
    worker.onerror = ({ message }) =>
      this.stop(message ? new Error(message) : new DownloadError('tffm/worker.js could not be loaded.'));
    return {
      worker,
      api: wrap<Exposed>(worker),
      pending: new Set<(reason: Error) => void>(),
    };
  }
}
