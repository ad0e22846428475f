import { messageOf } from '../../../src/errors.ts';
import type { Point } from '../../../src/image/image.ts';
import type { VesselModelName } from '../../../src/inference/models.ts';
import { withStep } from '../../../src/reading/history.ts';
import type { Reading } from '../../../src/reading/reading.ts';
import { t } from '../translate.ts';
import { Cancelled } from '../worker/errors.ts';
import { BrowserCopies } from './browser-copy.ts';
import type { DecodedPhotograph } from './decoding.ts';
import type { Instance } from './instance.ts';
import { LiveAnalysis } from './live-analysis.ts';
import type { Platform } from './platform.ts';
import { SavedFiles } from './saved-files.ts';
import type { ExportedObjects } from './saving.ts';
import type { NetworkRun } from './segmenting.ts';
import { hasUnsavedWork, waitsForNetwork, type Activity, type PhotographState, type Work } from './state.ts';
import { defaultDisplay, type Display, type Pointing, type View } from './view.ts';

export const IMAGE_SCHEME = 'fundus';
/** The photographs on screen, the next one, and the last one left. */
const MAX_OPEN = 4;

/** Work in progress and results that can be had again. It goes when the photograph is freed. */
export interface PhotographCache {
  decoding?: Promise<DecodedPhotograph>;
  /** What each network gave, or is about to. */
  runs: Partial<Record<VesselModelName, Promise<NetworkRun>>>;
  /** Those that have ended. */
  endedRuns: NetworkRun[];
  assessing?: Promise<void>;
  exported?: ExportedObjects;
}

/** The viewer's state. The functions beside this file change it; the panel and the viewports draw it. */
export class Store {
  readonly platform: Platform;
  readonly copies = new BrowserCopies();
  readonly savedFiles = new SavedFiles();
  /** Changes with anything that is drawn. */
  version = 0;
  private currentView: View = {
    display: defaultDisplay(),
    pointing: {},
    brush: { name: 'artery', radius: 4 },
    reader: '',
  };
  private readonly states = new Map<string, PhotographState>();
  private readonly caches = new Map<string, PhotographCache>();
  private readonly tasks = new Map<string, { ended: Promise<void>; stop: AbortController }>();
  private readonly listeners = new Set<() => void>();
  private recent: string[] = [];

  constructor(platform: Platform) {
    this.platform = platform;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly changed = (): void => {
    this.version++;
    for (const listener of this.listeners) listener();
  };

  get view(): Readonly<View> {
    return this.currentView;
  }

  setView(change: Partial<View>): void {
    this.currentView = { ...this.currentView, ...change };
    this.changed();
  }

  setDisplay(change: Partial<Display>): void {
    if (change.classes) this.forgetFragment();
    this.setView({ display: { ...this.view.display, ...change } });
  }

  point(change: Pointing): void {
    const caption = 'highlight' in change ? undefined : this.view.pointing.caption;
    this.setView({ pointing: { ...this.view.pointing, caption, ...change } });
  }

  /** Only the overlay shows the cursor, so no listener hears of it. */
  hover(cursor?: Point): void {
    this.currentView = { ...this.view, pointing: { ...this.view.pointing, cursor } };
  }

  /** Fragments are numbered anew when the masks change or a class is hidden. */
  forgetFragment(): void {
    if (this.view.pointing.highlight?.kind === 'fragment') this.point({ highlight: undefined });
  }

  /** Returns the photograph's ID, which is also Cornerstone's image ID. */
  register(instance: Instance, frame: number, title: string): string {
    const id = `${IMAGE_SCHEME}:${instance.StudyInstanceUID}/${instance.SOPInstanceUID}/${frame}`;
    this.states.set(id, { savedSegs: [], reports: [], ...this.states.get(id), id, instance, frame, title });
    return id;
  }

  find(id?: string): Readonly<PhotographState> | undefined {
    return id === undefined ? undefined : this.states.get(id);
  }

  get(id: string): Readonly<PhotographState> {
    const state = this.find(id);
    if (!state) throw new Error(`${id} is not open.`);
    return state;
  }

  get all(): Readonly<PhotographState>[] {
    return [...this.states.values()];
  }

  cacheOf(id: string): PhotographCache {
    const cache = this.caches.get(id) ?? { runs: {}, endedRuns: [] };
    this.caches.set(id, cache);
    return cache;
  }

  /** Every change comes through here, so the analysis and the browser's copy follow the work on every path. */
  update(id: string, change: Partial<PhotographState>, continues = false): void {
    const before = this.get(id);
    const state = { ...before, ...change };
    this.states.set(id, state);
    const reading = state.work?.history.present;
    if (!reading || !state.photograph) state.analysis = undefined;
    else if (!state.analysis) state.analysis = this.analyse(id, reading);
    else if (state.analysis.reading !== reading) {
      state.analysis.show(reading, continues);
      this.forgetFragment();
    }
    if (state.work && state.work !== before.work) this.copyToBrowser(id, state.work);
    this.changed();
  }

  /** Makes a reading the present one, as a step that can be undone. */
  change(id: string, reading: Reading, continues = false): void {
    const { work } = this.get(id);
    const history = withStep(work?.history, reading, continues);
    this.update(id, { work: { seen: [], ...work, history }, message: undefined }, continues);
  }

  changeWork(id: string, change: (work: Work) => Partial<Work>): void {
    const { work } = this.get(id);
    if (work) this.update(id, { work: { ...work, ...change(work) } });
  }

  analyse(id: string, reading: Reading): LiveAnalysis {
    return new LiveAnalysis(reading, this.platform.call, {
      changed: this.changed,
      failed: (error) => this.fail(id, error),
    });
  }

  tell(id: string, text?: string): void {
    this.update(id, { message: text === undefined ? undefined : { text } });
  }

  fail(id: string, error: unknown): void {
    if (error instanceof Cancelled) this.tell(id, t('Cancelled.'));
    else this.update(id, { message: { text: messageOf(error), isError: true } });
  }

  /** Does something that the reader waits for, after whatever the photograph is busy with. A failure is its message. */
  async busy(id: string, activity: Activity, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    for (let task; (task = this.tasks.get(id));) await task.ended;
    const stop = new AbortController();
    const { promise: ended, resolve } = Promise.withResolvers<undefined>();
    this.tasks.set(id, { ended, stop });
    this.update(id, { activity, message: undefined });
    await work(stop.signal).catch((error: unknown) => this.fail(id, stop.signal.aborted ? new Cancelled() : error));
    this.tasks.delete(id);
    this.update(id, { activity: undefined });
    this.freeUnused();
    resolve(undefined);
  }

  cancel(id: string): void {
    this.tasks.get(id)?.stop.abort();
    if (waitsForNetwork(this.get(id))) this.platform.engine.cancel();
  }

  /** The photographs whose corrections would go with this page. */
  get atRisk(): PhotographState[] {
    return this.all.filter((state) => state.work && hasUnsavedWork(state) && !this.copies.holds(state.id, state.work));
  }

  /** Marks photographs as in use, and frees the ones used longest ago. */
  use(...ids: string[]): void {
    this.recent = [...new Set([...ids, ...this.recent])].slice(0, MAX_OPEN);
    this.freeUnused();
  }

  useNone(): void {
    this.recent = [];
    this.freeUnused();
  }

  /** One that is busy goes on to its end. Saved work is read from the browser's copy again; any other stays here too. */
  private freeUnused(): void {
    for (const state of this.all) {
      const { id, work, message } = state;
      if (this.recent.includes(id) || this.tasks.has(id) || !(state.photograph || this.caches.has(id))) continue;
      const isSafe = work && !hasUnsavedWork(state) && this.copies.holds(id, work);
      this.caches.delete(id);
      const freed = { photograph: undefined, compared: undefined, refusal: undefined, scores: undefined };
      this.update(id, { ...freed, work: isSafe ? undefined : work, message: message?.isError ? message : undefined });
      this.platform.freed(id);
    }
  }

  private copyToBrowser(id: string, { history }: Work): void {
    const { source } = history.present;
    const latest = (displaced?: Omit<Reading, 'source'>): Work | undefined => {
      if (displaced) {
        this.changeWork(id, ({ history: own }) => ({
          history: { ...own, past: [...own.past, { ...displaced, source }] },
        }));
        this.tell(id, t('Another tab has changed this reading too. Undo shows its version.'));
      }
      return this.get(id).work;
    };
    this.copies.write(id, latest).then(
      () => this.get(id).copyFailure && this.update(id, { copyFailure: undefined }),
      (error: unknown) => this.update(id, { copyFailure: messageOf(error) }),
    );
  }
}
