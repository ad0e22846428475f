import type { SegContent } from '../../../src/dicom/read-seg.ts';
import type { ReportContent } from '../../../src/dicom/read-sr.ts';
import type { PictureScores } from '../../../src/evaluation/score.ts';
import type { FieldOfView } from '../../../src/image/field-of-view.ts';
import { isoDate, type Photograph } from '../../../src/image/photograph.ts';
import { mapHistory, type UndoHistory } from '../../../src/reading/history.ts';
import { hasReadersWork, type Reading } from '../../../src/reading/reading.ts';
import type { Instance } from './instance.ts';
import type { LiveAnalysis } from './live-analysis.ts';

export type Activity = 'Segmenting' | 'Scoring' | 'Opening the saved reading' | 'Exporting' | 'Storing';

/** A SEG of this photograph. Its reading is read when wanted. */
export type SavedSeg = Omit<SegContent, 'masks'>;

/** The reader's work on one photograph. This is what the browser keeps. */
export interface Work<R = Reading> {
  history: UndoHistory<R>;
  /** The last to go to the archive or, without one, to a file. */
  lastSaved?: { reading: R; SOPInstanceUID: string };
  /** The SEGs that the reader made, or has been shown. */
  seen: readonly string[];
}

export interface PhotographState {
  id: string;
  instance: Instance;
  frame: number;
  /** Side and description. */
  title: string;

  photograph?: Photograph;
  field?: FieldOfView;
  fileName?: string;
  /** Why the photograph cannot be shown. */
  refusal?: string;

  work?: Work;
  /** Of the present reading, while the photograph is open. */
  analysis?: LiveAnalysis;
  /** With and without TFFM, never corrected. */
  compared?: [LiveAnalysis, LiveAnalysis];
  /** With and without TFFM, against a reference mask. */
  scores?: { referenceName: string; values: PictureScores[] };
  /** Newest first, as are the reports. */
  savedSegs: readonly SavedSeg[];
  reports: readonly ReportContent[];

  /** What the reader is waiting for. */
  activity?: Activity;
  /** How the last thing asked of it ended. */
  message?: { text: string; isError?: boolean };
  /** Why a saved result, perhaps the newest, could not be read. */
  unreadResult?: string;
  /** Why a reading from a SEG gets no measurements. */
  unmeasurable?: string;
  /** Why the browser has no copy of the work. */
  copyFailure?: string;
}

export function hasUnsavedWork({ work }: PhotographState): boolean {
  if (!work) return false;
  const {
    history: { present },
    lastSaved,
  } = work;
  if (present === lastSaved?.reading) return false;
  return hasReadersWork(present) || (lastSaved !== undefined && hasReadersWork(lastSaved.reading));
}

export function waitsForNetwork({ activity }: PhotographState): boolean {
  return activity === 'Segmenting' || activity === 'Scoring';
}

export function unseenSegs({ savedSegs, work }: PhotographState): SavedSeg[] {
  return savedSegs.filter(({ SOPInstanceUID }) => !work?.seen.includes(SOPInstanceUID));
}

/** The SEG that was last saved or opened, if it holds exactly this reading. */
export function segHolding({ savedSegs, work }: PhotographState, reading: Reading): SavedSeg | undefined {
  const { lastSaved } = work ?? {};
  if (lastSaved?.reading !== reading) return undefined;
  return savedSegs.find(({ SOPInstanceUID }) => SOPInstanceUID === lastSaved.SOPInstanceUID);
}

/** The newest report on a SEG. */
export function reportOn({ reports }: PhotographState, SOPInstanceUID?: string): ReportContent | undefined {
  return reports.find(({ references }) => SOPInstanceUID && references.includes(SOPInstanceUID));
}

/** Tells a photograph from any other: side, description, date and patient. */
export function fullTitleOf({ title, instance }: PhotographState): string {
  return [title, isoDate(instance.StudyDate), instance.PatientID].filter(Boolean).join(' · ');
}

export function mapWork<T, U>({ history, lastSaved, seen }: Work<T>, map: (reading: T) => U): Work<U> {
  const mapped = new Map<T, U>();
  // The last saved is known by being one of the history's own.
  const once = (reading: T): U => mapped.get(reading) ?? (mapped.set(reading, map(reading)).get(reading) as U);
  return {
    history: mapHistory(history, once),
    lastSaved: lastSaved && { ...lastSaved, reading: once(lastSaved.reading) },
    seen,
  };
}
