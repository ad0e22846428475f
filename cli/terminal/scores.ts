import Table from 'cli-table3';
import type { Evaluation } from '../../library/evaluate/evaluate.ts';
import { formatScore, headingOf, METRIC_NAMES, type Metric } from '../../src/evaluation/metrics.ts';
import { SCORED_CLASSES, type ScoredClass } from '../../src/evaluation/score.ts';
import type { Summary } from '../../src/evaluation/summary.ts';
import { printable } from './progress.ts';

type Means = Pick<Summary, 'mean' | 'interval'>;

const ABSENT = '–';

export function meanWithInterval({ mean, interval }: Means, name: ScoredClass, metric: Metric, digits = 1): string {
  const value = mean[name]?.[metric];
  if (value === undefined) return ABSENT;
  const bounds = interval[name]?.[metric]?.map((bound) => formatScore(metric, bound, digits));
  return formatScore(metric, value, digits) + (bounds ? ` [${bounds.join(', ')}]` : '');
}

export function evaluationAsText(evaluation: Evaluation): string {
  const { pictures, size, misses, mean, difference, withoutReference } = evaluation;
  const classes = SCORED_CLASSES.filter((name) => mean[name]);
  const meansTable = (means: Means, digits: number): string =>
    tabulate(
      ['', ...classes],
      METRIC_NAMES.map((metric) => [
        headingOf(metric),
        ...classes.map((name) => meanWithInterval(means, name, metric, digits)),
      ]),
    );
  const shown: [ScoredClass, Metric][] = [
    ...classes.map<[ScoredClass, Metric]>((name) => [name, 'dice']),
    ...(['hd95', 'cldice', 'betti0_error', 'junction_f1'] as const).map<[ScoredClass, Metric]>((metric) => [
      'combined',
      metric,
    ]),
  ];
  const perPicture = tabulate(
    ['Picture', ...shown.map(([name, metric]) => `${name}\n${headingOf(metric)}`)],
    pictures.map((picture) => [
      printable(picture.name),
      ...shown.map(([name, metric]) => {
        const value = picture[name]?.[metric];
        return value === undefined ? ABSENT : formatScore(metric, value);
      }),
    ]),
  );
  const classed = pictures.filter(({ artery }) => artery).length;
  return [
    perPicture,
    `Means of ${pictures.length} pictures, at ${size ? `${size} × ${size}` : 'their own size'}, with 95% bootstrap intervals:`,
    meansTable(evaluation, 1),
    classed < pictures.length &&
      `${classed} of the pictures have classes in both masks, and count for artery and vein.`,
    ...classes.map((name) => misses[name] && `HD95, ${name}: ${misses[name]} left out, as one mask is empty.`),
    difference && `Paired differences, --pred minus --against:\n${meansTable(difference, 2)}`,
    withoutReference.length > 0 && `${withoutReference.length} predictions have no reference.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function tabulate(head: string[], rows: string[][]): string {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  for (const row of rows) table.push(row);
  return table.toString();
}
