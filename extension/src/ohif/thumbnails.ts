import type { App } from '../app.ts';

const BLANK = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>';
const made = new Map<string, Promise<string>>();
let last = Promise.resolve(BLANK);

/** One at a time, so that a long study neither fills the memory nor delays the photograph being read. */
export function thumbnailOf({ store, archive, worker }: App, id: string): Promise<string> {
  const { instance, frame } = store.get(id);
  const thumbnail =
    made.get(id) ??
    (last = last
      .then(() => archive.retrieve(instance))
      .then((file) => worker.call((api) => api.thumbnail(file, frame)))
      .catch(() => BLANK));
  made.set(id, thumbnail);
  return thumbnail;
}
