import type { WorkerClient } from '../worker/client.ts';
import type { Reading } from './reading.ts';
import type { Result } from './result.ts';

/** Keeps what is derived from a result up to date, in the worker. During a stroke it skips to the newest state. */
export class Analyser {
  private readonly worker: WorkerClient;
  private readonly changed: () => void;
  private readonly running = new WeakMap<Result, Promise<void>>();

  constructor(worker: WorkerClient, changed: () => void) {
    this.worker = worker;
    this.changed = changed;
  }

  /** Resolves when all is up to date. */
  follow(reading: Reading, result: Result): Promise<void> {
    const running =
      this.running.get(result) ?? this.catchUp(reading, result).finally(() => this.running.delete(result));
    this.running.set(result, running);
    return running;
  }

  private async catchUp(reading: Reading, result: Result): Promise<void> {
    for (;;) {
      const { field, photograph } = reading;
      const { revision, runs, draft, measured } = result;
      const landmarks = draft.landmarks ?? reading.landmarks;
      if (!field || !photograph) return;
      if (result.analysedRevision !== revision) {
        result.connectivity = await this.worker.call((api) => api.connectivity(runs, field));
        result.analysedRevision = revision;
      } else if (
        result === reading.result &&
        landmarks &&
        (measured?.draft !== draft || measured.landmarks !== landmarks)
      ) {
        const { PixelSpacing: pixelSpacing, ImageLaterality: taggedSide } = photograph.header;
        const { micronsPerPixel, measureAnyway, leftOut } = draft;
        const input = {
          field,
          landmarks,
          pixelSpacing,
          taggedSide,
          micronsPerPixel,
          measureAnyway,
          excluded: [...leftOut],
          quality: reading.quality,
        };
        result.measured = { draft, landmarks, values: await this.worker.call((api) => api.measure(runs, input)) };
      } else return;
      this.changed();
    }
  }
}
