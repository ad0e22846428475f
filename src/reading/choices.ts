import type { Point } from '../image/image.ts';
import type { Landmarks } from '../inference/landmarks.ts';

/** What a reader decided about the measurements. A report records it, so that the reading can be taken up again. */
export interface ReaderChoices {
  /** Where the reader moved them. */
  landmarks?: Landmarks;
  /** A point on each vessel that is left out. */
  leftOut: readonly Point[];
  micronsPerPixel?: number;
  measureAnyway?: boolean;
}

export function choicesOf({ landmarks, leftOut, micronsPerPixel, measureAnyway }: ReaderChoices): ReaderChoices {
  return { landmarks, leftOut, micronsPerPixel, measureAnyway };
}

export function hasChoices({ landmarks, leftOut, micronsPerPixel, measureAnyway }: ReaderChoices): boolean {
  return Boolean(landmarks || leftOut.length || micronsPerPixel || measureAnyway);
}
