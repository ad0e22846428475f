import type { StoredSeg } from '../../../src/dicom/read-seg.ts';
import type { StoredReport } from '../../../src/dicom/read-sr.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import type { PictureScores } from '../../../src/evaluation/score.ts';
import type { FieldOfView } from '../../../src/image/field-of-view.ts';
import type { Photograph, Source } from '../../../src/image/photograph.ts';
import type { Landmarks } from '../../../src/inference/landmarks.ts';
import type { VesselModelName } from '../../../src/inference/models.ts';
import { hasChoices } from '../../../src/measure/choices.ts';
import type { Quality } from '../../../src/quality/quality.ts';
import type { Instance } from '../ohif/types.ts';
import type { WorkerClient } from '../worker/client.ts';
import type { Picture } from '../worker/inference.ts';
import type { Draft, Origin, Result } from './result.ts';

export const IMAGE_SCHEME = 'fundus';

export type Activity = 'Segmenting' | 'Scoring' | 'Opening the saved result' | 'Exporting' | 'Storing';

export interface ReadingContext {
  retrieve(instance: Instance): Promise<File>;
  worker: WorkerClient;
  changed(): void;
}

/** A stored SEG of this photograph. Its masks are read again when wanted. */
export interface SavedSeg extends Omit<StoredSeg, 'masks'> {
  instance: Instance;
}

/** One photograph, and the reader's work on it. */
export class Reading {
  readonly imageId: string;
  readonly instance: Instance;
  readonly frame: number;
  private readonly context: ReadingContext;
  title = '';
  photograph?: Photograph;
  field?: FieldOfView;
  landmarks?: Landmarks;
  quality?: Quality;
  /** Why the photograph cannot be shown. */
  refusal?: string;
  /** Why the last thing asked of it failed. */
  error?: string;
  /** What is being done to it, while the reader waits. */
  activity?: Activity;

  /** What each network gave, or is about to. */
  origins: Partial<Record<VesselModelName, Promise<Origin>>> = {};
  result?: Result;
  /** With and without TFFM, never corrected. */
  compared?: [Result, Result];
  /** With and without TFFM, against a reference mask. */
  scores?: { referenceName: string; values: PictureScores[] };
  saved: SavedSeg[] = [];
  /** The stored reports that refer to this photograph, newest first. */
  reports: StoredReport[] = [];
  /** The stored objects already looked at, by UID. */
  readonly examined = new Map<string, Promise<void>>();
  /** The drafts that have been downloaded or stored. */
  readonly kept = new WeakSet<Draft>();

  private pictureKey = 0;
  private opening?: Promise<Photograph>;
  private thumbnailUrl?: Promise<string | undefined>;

  constructor(imageId: string, instance: Instance, frame: number, context: ReadingContext) {
    this.imageId = imageId;
    this.instance = instance;
    this.frame = frame;
    this.context = context;
  }

  /** The newest report on the stored SEG that is open. */
  get report(): StoredReport | undefined {
    const uid = this.result?.draft.origin.storedAs;
    return this.reports.find(({ references }) => uid && references.includes(uid));
  }

  get waitsForNetwork(): boolean {
    return this.activity === 'Segmenting' || this.activity === 'Scoring';
  }

  get hasUnsavedWork(): boolean {
    if (!this.result) return false;
    const { draft, isCorrected } = this.result;
    return (isCorrected || hasChoices(draft)) && !this.kept.has(draft);
  }

  open(): Promise<Photograph> {
    return (this.opening ??= this.decode());
  }

  async picture(): Promise<Picture> {
    const { image } = await this.open();
    return { key: this.pictureKey, image };
  }

  async source(): Promise<Source> {
    const { header, frame, isDicom } = await this.open();
    return { header, frame, isDicom };
  }

  thumbnail(): Promise<string | undefined> {
    const { retrieve, worker } = this.context;
    // One at a time, so that a long study neither fills the memory nor delays the photograph being read.
    return (this.thumbnailUrl ??= thumbnails =
      thumbnails
        .then(() => retrieve(this.instance))
        .then((file) => worker.call((api) => api.thumbnail(file, this.frame)))
        .catch(() => BLANK));
  }

  /** Frees all that can be had again. Unsaved work stays. */
  release(): void {
    this.photograph = this.opening = this.compared = this.refusal = undefined;
    if (this.hasUnsavedWork) return;
    this.result = this.scores = this.error = undefined;
    this.origins = {};
  }

  private async decode(): Promise<Photograph> {
    const { retrieve, worker, changed } = this.context;
    try {
      const file = await retrieve(this.instance);
      const { photograph, field } = await worker.call((api) => api.open(file, this.frame));
      if (photograph.header.SOPInstanceUID !== this.instance.SOPInstanceUID) {
        throw new InputError('The file has changed since it was listed.');
      }
      Object.assign(this, { photograph, field, refusal: undefined });
      this.pictureKey = ++decodings;
      return photograph;
    } catch (error) {
      Object.assign(this, { refusal: messageOf(error), opening: undefined });
      throw error;
    } finally {
      changed();
    }
  }
}

let decodings = 0;

const BLANK = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>';
let thumbnails = Promise.resolve(BLANK);
