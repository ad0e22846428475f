import { clear, createStore, get, update } from 'idb-keyval';
import type { Source } from '../../../src/image/photograph.ts';
import { READING_VERSION, type Reading } from '../../../src/reading/reading.ts';
import { mapWork, type Work } from './state.ts';

/** It holds no pixel of the photograph, and nothing of its header. */
interface Copy extends Work<Omit<Reading, 'source'>> {
  /** New with each write, so that a tab can tell whether another has written since. */
  stamp: number;
}

const withoutSource = (reading: Reading): Omit<Reading, 'source'> =>
  ({ ...reading, source: undefined }) as Omit<Reading, 'source'>;

/** Each photograph's work in IndexedDB, as it changes. */
export class BrowserCopies {
  private readonly table = createStore('retinal-vessels', 'readings');
  private readonly keys = new Map<string, string>();
  private readonly stamps = new Map<string, number>();
  private readonly written = new Map<string, WeakRef<Work>>();
  private readonly writing = new Map<string, Promise<void>>();

  /** @param fingerprint Of the pixels. Anonymisers give different photographs one UID. */
  async read(id: string, source: Source, fingerprint: string): Promise<Work | undefined> {
    const key = `${id} ${fingerprint} v${READING_VERSION}`;
    this.keys.set(id, key);
    const copy = await get<Copy>(key, this.table);
    if (!copy) return undefined;
    const work = mapWork(copy, (reading) => ({ ...reading, source }));
    this.stamps.set(id, copy.stamp);
    this.written.set(id, new WeakRef(work));
    return work;
  }

  holds(id: string, work: Work): boolean {
    return this.written.get(id)?.deref() === work;
  }

  /**
   * Writes the latest work, one write at a time.
   * @param latest Asked for inside the transaction. It gets another tab's reading, if that is about to be written over.
   */
  write(id: string, latest: (displaced?: Omit<Reading, 'source'>) => Work | undefined): Promise<void> {
    const writeLatest = async (): Promise<void> => {
      const first = latest();
      if (!first || this.holds(id, first)) return;
      let work = first;
      const stamp = Math.random();
      await update<Copy>(
        this.keys.get(id) ?? id,
        (old) => {
          work = latest(old?.stamp === this.stamps.get(id) ? undefined : old?.history.present) ?? work;
          return { ...mapWork(work, withoutSource), stamp };
        },
        this.table,
      );
      this.stamps.set(id, stamp);
      this.written.set(id, new WeakRef(work));
    };
    const writing = (this.writing.get(id) ?? Promise.resolve()).then(writeLatest, writeLatest);
    this.writing.set(id, writing);
    return writing;
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.writing.values());
  }

  async clear(): Promise<void> {
    await this.settled();
    await clear(this.table);
    this.written.clear();
  }
}
