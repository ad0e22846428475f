import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { quantile, sum } from '../statistics.ts';
import { METRIC_NAMES, type Metric } from './metrics.ts';
import { SCORED_CLASSES, type ScoredClass } from './score.ts';

export type ByMetric<T> = Partial<Record<ScoredClass, Partial<Record<Metric, T>>>>;
export type Interval = [low: number, high: number];

export interface Summary {
  /** Over the pictures that have the metric. */
  mean: ByMetric<number>;
  /** The mean's 95% percentile bootstrap interval. Absent for a single picture. */
  interval: ByMetric<Interval>;
  /** How many pictures are in the mean. */
  count: ByMetric<number>;
  /** Pictures without an HD95 because one mask is empty. They would flatter its mean if they went unmentioned. */
  misses: Partial<Record<ScoredClass, number>>;
}

const RESAMPLES = 2000;

export function summarise(pictures: ByMetric<number>[]): Summary {
  const summary: Summary = { mean: {}, interval: {}, count: {}, misses: {} };
  for (const name of SCORED_CLASSES) {
    const scores = pictures.flatMap((picture) => picture[name] ?? []);
    if (scores.length === 0) continue;
    summary.misses[name] = scores.filter(({ dice, hd95 }) => dice !== undefined && hd95 === undefined).length;
    for (const metric of METRIC_NAMES) {
      const values = scores.flatMap((score) => score[metric] ?? []);
      (summary.count[name] ??= {})[metric] = values.length;
      if (values.length > 0) (summary.mean[name] ??= {})[metric] = sum(values) / values.length;
      if (values.length > 1) (summary.interval[name] ??= {})[metric] = bootstrapInterval(values);
    }
  }
  return summary;
}

/** The first minus the second, wherever both have a value. A summary of these is a paired comparison. */
export function differenceOf(first: ByMetric<number>, second: ByMetric<number>): ByMetric<number> {
  const difference: ByMetric<number> = {};
  for (const name of SCORED_CLASSES) {
    for (const metric of METRIC_NAMES) {
      const [a, b] = [first[name]?.[metric], second[name]?.[metric]];
      if (a !== undefined && b !== undefined) (difference[name] ??= {})[metric] = a - b;
    }
  }
  return difference;
}

/** Seeded, so that the same scores give the same interval. */
function bootstrapInterval(values: number[]): Interval {
  const random = mersenne(0);
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let total = 0;
    for (let i = 0; i < values.length; i++) total += values[uniformInt(random, 0, values.length - 1)];
    return total / values.length;
  });
  return [quantile(means, 0.025), quantile(means, 0.975)];
}
