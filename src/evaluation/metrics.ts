import { thin } from '../graph/thin.ts';
import { findComponents, type Components } from '../image/components.ts';
import { binary, type Mask, type Point } from '../image/image.ts';
import { quantile, sum } from '../statistics.ts';
import { borderOf, nearestDistances, type Pixels } from './distances.ts';
import { countMatches, findJunctions } from './junctions.ts';

/** Shares run from 0 to 1. */
export const METRICS = {
  dice: { label: 'Dice', unit: 'share' },
  iou: { label: 'IoU', unit: 'share' },
  precision: { label: 'Precision', unit: 'share' },
  recall: { label: 'Recall', unit: 'share' },
  hd95: { label: 'HD95', unit: 'px' },
  cldice: { label: 'clDice', unit: 'share' },
  betti0_error: { label: 'Betti-0 error', unit: 'count' },
  components: { label: 'Components', unit: 'count' },
  skeleton_precision: { label: 'Skeleton precision', unit: 'share' },
  skeleton_recall: { label: 'Skeleton recall', unit: 'share' },
  skeleton_f1: { label: 'Skeleton F1', unit: 'share' },
  junction_precision: { label: 'Junction precision', unit: 'share' },
  junction_recall: { label: 'Junction recall', unit: 'share' },
  junction_f1: { label: 'Junction F1', unit: 'share' },
} as const;
export type Metric = keyof typeof METRICS;
export const METRIC_NAMES = Object.keys(METRICS) as Metric[];

/** A metric that cannot be measured is left out, and `absent` says why. */
export interface Scores extends Partial<Record<Metric, number>> {
  absent?: Partial<Record<Metric, string>>;
}

/** In pixels of the masks. */
export interface Tolerances {
  skeleton: number;
  junction: number;
}

export const PAPER_SIDE = 512;

/** 2 px and 5 px on the paper's grid, and in proportion on others. */
export function tolerancesFor(longerSide: number): Tolerances {
  return { skeleton: (2 * longerSide) / PAPER_SIDE, junction: (5 * longerSide) / PAPER_SIDE };
}

interface Shape {
  mask: Mask;
  components: Components;
  area: number;
  skeleton: Pixels;
  junctions: Point[];
}

function shapeOf(mask: Mask): Shape {
  const components = findComponents(mask);
  const skeleton = thin(components);
  return { mask, components, area: sum(components.areas), skeleton, junctions: findJunctions(skeleton, mask.width) };
}

/** The paper's metrics for one class. Both masks have the same size. */
export function compareMasks(
  predictedMask: Mask,
  referenceMask: Mask,
  tolerances = tolerancesFor(Math.max(referenceMask.width, referenceMask.height)),
): Scores {
  const [predicted, reference] = [predictedMask, referenceMask].map(binary).map(shapeOf);
  const scores = pieceScores(predicted.components, reference.components);
  if (predicted.area + reference.area === 0) return explainAbsent(scores, 'Both masks are empty.');
  Object.assign(scores, overlapScores(predicted, reference), skeletonScores(predicted, reference, tolerances.skeleton));

  const hasJunctions = predicted.junctions.length + reference.junctions.length > 0;
  if (hasJunctions) Object.assign(scores, junctionScores(predicted, reference, tolerances.junction));
  else explainAbsent(scores, 'Neither mask has a junction.', ['junction_precision', 'junction_recall', 'junction_f1']);

  if (predicted.area > 0 && reference.area > 0) return { ...scores, hd95: hd95(predicted.mask, reference.mask) };
  return explainAbsent(scores, `A miss: the ${predicted.area === 0 ? 'prediction' : 'reference'} is empty.`, ['hd95']);
}

export function pieceScores({ areas: predicted }: Components, { areas: reference }: Components): Scores {
  return { components: predicted.length, betti0_error: Math.abs(predicted.length - reference.length) };
}

function explainAbsent(scores: Scores, reason: string, metrics = METRIC_NAMES): Scores {
  for (const metric of metrics) if (!(metric in scores)) (scores.absent ??= {})[metric] = reason;
  return scores;
}

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

function harmonicMean(a: number, b: number): number {
  return share(2 * a * b, a + b);
}

function overlapScores(predicted: Shape, reference: Shape): Scores {
  const { from, to } = predicted.components;
  const { data } = reference.mask;
  let both = 0;
  for (let run = 0; run < from.length; run++) for (let at = from[run]; at < to[run]; at++) both += data[at];
  return {
    dice: share(2 * both, predicted.area + reference.area),
    iou: share(both, predicted.area + reference.area - both),
    precision: share(both, predicted.area),
    recall: share(both, reference.area),
  };
}

function skeletonScores(predicted: Shape, reference: Shape, tolerance: number): Scores {
  const inside = ({ skeleton }: Shape, { mask }: Shape): number =>
    share(skeleton.filter((pixel) => mask.data[pixel]).length, skeleton.length);
  const near = ({ skeleton, mask }: Shape, other: Shape): number =>
    share(
      nearestDistances(skeleton, other.skeleton, mask.width, tolerance).filter(Number.isFinite).length,
      skeleton.length,
    );
  const [precision, recall] = [near(predicted, reference), near(reference, predicted)];
  return {
    cldice: harmonicMean(inside(predicted, reference), inside(reference, predicted)),
    skeleton_precision: precision,
    skeleton_recall: recall,
    skeleton_f1: harmonicMean(precision, recall),
  };
}

function junctionScores({ junctions: predicted }: Shape, { junctions: reference }: Shape, tolerance: number): Scores {
  const matches = countMatches(predicted, reference, tolerance);
  const [precision, recall] = [share(matches, predicted.length), share(matches, reference.length)];
  return { junction_precision: precision, junction_recall: recall, junction_f1: harmonicMean(precision, recall) };
}

/** As MONAI: the larger of the two directions' percentiles, not the percentile of both pooled. */
function hd95(a: Mask, b: Mask): number {
  const [first, second] = [a, b].map(borderOf);
  return Math.max(
    quantile(nearestDistances(first, second, a.width), 0.95),
    quantile(nearestDistances(second, first, a.width), 0.95),
  );
}

/** Shares are shown as percentages, as in the paper. */
export function formatScore(metric: Metric, value: number, digits = 1): string {
  const shown = METRICS[metric].unit === 'share' ? 100 * value : value;
  // Through a number again, so that a tiny negative difference does not read -0.0.
  return Number(shown.toFixed(digits)).toFixed(digits);
}

export function headingOf(metric: Metric): string {
  const { label, unit } = METRICS[metric];
  return label + { share: ' (%)', px: ' (px)', count: '' }[unit];
}
