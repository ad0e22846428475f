import { availableParallelism } from 'node:os';
import { InputError, messageOf } from '../../src/errors.ts';
import type { LabelValues } from '../../src/evaluation/labels.ts';
import type { PictureScores } from '../../src/evaluation/score.ts';
import { differenceOf, summarise, type Summary } from '../../src/evaluation/summary.ts';
import type { LeftOut } from '../folders.ts';
import { workerIn } from '../package-root.ts';
import { CRASHED, isCrash, startPool } from '../pool.ts';
import { masksIn } from './pairs.ts';
import type { ScoringTask } from './worker.ts';

export interface EvaluateOptions {
  pred: string;
  truth: string;
  /** Other predictions of the same pictures. */
  against?: string;
  /** Score on a square of this side. By default, at each picture's own size. */
  size?: number;
  /** What the numbers mean in masks that hold numbers. */
  labels?: LabelValues;
}

export interface Results extends Summary {
  pictures: ({ name: string } & PictureScores)[];
}

export interface Evaluation extends Results {
  size: number | null;
  against?: Results;
  /** `pred` minus `against`, picture by picture. */
  difference?: Omit<Summary, 'misses'>;
  /** References that are in no mean, with the reason. */
  failed: { name: string; reason: string }[];
  withoutReference: string[];
  /** Files in the folders that are not masks. */
  leftOut: LeftOut[];
}

/** Scores a folder of masks against a folder of references with the same paths. */
export async function evaluateFolders({ pred, truth, against, size, labels }: EvaluateOptions): Promise<Evaluation> {
  const truths = masksIn(truth);
  const references = truths.masks;
  const sets = [pred, ...(against === undefined ? [] : [against])].map(masksIn);
  const pool = startPool(workerIn(import.meta.dirname), availableParallelism());
  const outcomes = await Promise.all(
    [...references].map(async ([key, { name, file }]) => {
      try {
        const predictions = sets.map(({ folder, masks }) => {
          const mask = masks.get(key);
          if (!mask) throw new InputError(`There is no prediction in ${folder}.`);
          return mask.file;
        });
        const task: ScoringTask = { reference: file, predictions, size, labels };
        const scores: PictureScores[] = await pool.exec('score', [task]);
        return { name, scores };
      } catch (error) {
        return { name, reason: isCrash(error) ? CRASHED : messageOf(error) };
      }
    }),
  );
  await pool.terminate();

  const scored = outcomes.filter((outcome) => outcome.scores !== undefined);
  const failed = [...outcomes.filter((outcome) => outcome.reason !== undefined), ...truths.unreadable];
  if (scored.length === 0) throw new InputError(`No picture could be scored. ${failed[0].name}: ${failed[0].reason}`);
  const [ours, theirs] = sets.map((_, set): Results => {
    const pictures = scored.map(({ name, scores }) => ({ name, ...scores[set] }));
    return { ...summarise(pictures), pictures };
  });
  const withoutReference = [...sets[0].masks].filter(([key]) => !references.has(key)).map(([, { name }]) => name);
  const leftOut = [...truths.leftOut, ...sets.flatMap((set) => [...set.leftOut, ...set.unreadable])];
  const evaluation = { ...ours, size: size ?? null, failed, withoutReference, leftOut };
  if (!theirs) return evaluation;
  const { mean, interval, count } = summarise(scored.map(({ scores }) => differenceOf(scores[0], scores[1])));
  return { ...evaluation, against: theirs, difference: { mean, interval, count } };
}
