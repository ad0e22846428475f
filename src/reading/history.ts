import type { Reading } from './reading.ts';

/** Readings share all that a step leaves alone, so a step costs little more than its own pixels. */
export interface UndoHistory<T = Reading> {
  past: readonly T[];
  present: T;
  future: readonly T[];
}

const MOST_STEPS = 500;

/** @param continues Folds the change into the last step, as one stroke or one drag. */
export function withStep<T>(history: UndoHistory<T> | undefined, present: T, continues = false): UndoHistory<T> {
  if (!history) return { past: [], present, future: [] };
  return {
    past: continues ? history.past : [...history.past, history.present].slice(-MOST_STEPS),
    present,
    future: [],
  };
}

export function undone(history: UndoHistory): UndoHistory {
  const { past, present, future } = history;
  const previous = past.at(-1);
  return previous ? { past: past.slice(0, -1), present: previous, future: [present, ...future] } : history;
}

export function redone(history: UndoHistory): UndoHistory {
  const { past, present, future } = history;
  return future.length > 0 ? { past: [...past, present], present: future[0], future: future.slice(1) } : history;
}

export function mapHistory<T, U>({ past, present, future }: UndoHistory<T>, map: (step: T) => U): UndoHistory<U> {
  return { past: past.map(map), present: map(present), future: future.map(map) };
}
