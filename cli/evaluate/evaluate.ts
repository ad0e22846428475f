import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { InputError, messageOf } from '../../src/errors';
import type { PictureScores } from '../../src/evaluation/score';
import { differenceOf, summarise, type Summary } from '../../src/evaluation/summary';
import { masksIn } from './pairs';
import type { ScoringTask } from './worker';

export interface EvaluateOptions {
  pred: string;
  truth: string;
  /** Other predictions of the same pictures. */
  against?: string;
  /** Score on a square of this side. By default, at each picture's own size. */
  size?: number;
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
}

/** Scores a folder of masks against a folder of references with the same paths. */
export async function evaluateFolders({ pred, truth, against, size }: EvaluateOptions): Promise<Evaluation> {
  const references = masksIn(truth);
  const sets = [pred, ...(against === undefined ? [] : [against])].map((folder) => ({
    folder,
    masks: masksIn(folder),
  }));
  const pool = new Piscina({
    filename: require.resolve('./worker'),
    minThreads: 0,
    maxThreads: availableParallelism(),
  });
  const outcomes = await Promise.all(
    [...references].map(async ([key, { name, file }]) => {
      try {
        const predictions = sets.map(({ folder, masks }) => {
          const mask = masks.get(key);
          if (!mask) throw new InputError(`There is no prediction in ${folder}.`);
          return mask.file;
        });
        const scores: PictureScores[] = await pool.run({ reference: file, predictions, size } satisfies ScoringTask);
        return { name, scores };
      } catch (error) {
        return { name, reason: messageOf(error) };
      }
    }),
  );
  await pool.close();

  const scored = outcomes.filter((outcome) => outcome.scores !== undefined);
  const failed = outcomes.filter((outcome) => outcome.reason !== undefined);
  if (scored.length === 0) throw new InputError(`No picture could be scored. ${failed[0].name}: ${failed[0].reason}`);
  const [ours, theirs] = sets.map((_, set): Results => {
    const pictures = scored.map(({ name, scores }) => ({ name, ...scores[set] }));
    return { ...summarise(pictures), pictures };
  });
  const withoutReference = [...sets[0].masks].filter(([key]) => !references.has(key)).map(([, { name }]) => name);
  const evaluation = { ...ours, size: size ?? null, failed, withoutReference };
  if (!theirs) return evaluation;
  const { mean, interval, count } = summarise(scored.map(({ scores }) => differenceOf(scores[0], scores[1])));
  return { ...evaluation, against: theirs, difference: { mean, interval, count } };
}
