import { meanWithInterval } from '../../cli/terminal/scores.ts';
import type { Evaluation, Results } from '../../library/evaluate/evaluate.ts';
import { formatScore, headingOf, type Metric } from '../../src/evaluation/metrics.ts';
import { SCORED_CLASSES, type ScoredClass } from '../../src/evaluation/score.ts';
import { markdownTable } from '../generated-docs.ts';
import { TABLE_5, TABLE_6, TABLE_7, type Printed } from './paper.ts';

export interface Comparison {
  /** TFFM against the baseline. */
  ours: Evaluation;
  lwnet?: Results;
}

export interface SetResults {
  name: string;
  ownSize: Comparison;
  paperSize: Comparison;
}

const TRAINED_ON = ['DRIVE', 'HRF'];
const ABSENT = '–';

function networksOf({ ours, lwnet }: Comparison): [string, Results][] {
  const all = { TFFM: ours, Baseline: ours.against, lwnet };
  return Object.entries(all).flatMap<[string, Results]>(([name, results]) => (results ? [[name, results]] : []));
}

function measured({ mean }: Results, name: ScoredClass, metrics: Metric[]): string[] {
  return metrics.map((metric) => {
    const value = mean[name]?.[metric];
    return value === undefined ? ABSENT : formatScore(metric, value);
  });
}

function printed(figures: Printed, metrics: Metric[]): string[] {
  return metrics.map((metric) => (figures[metric] === undefined ? ABSENT : `*${figures[metric]}*`));
}

/** Names a group once, on its first row. */
function grouped(title: string, rows: string[][]): string[][] {
  return rows.map((cells, i) => [i === 0 ? title : '', ...cells]);
}

function titleOf({ name, ownSize }: SetResults): string {
  return `${name} (${ownSize.ours.pictures.length}, ${TRAINED_ON.includes(name) ? 'trained on' : 'not trained on'})`;
}

export function ownSizeTable(sets: SetResults[]): string {
  const rows = sets.flatMap((set) =>
    grouped(
      titleOf(set),
      networksOf(set.ownSize).map(([network, results]) => [
        network,
        ...SCORED_CLASSES.map((name) => meanWithInterval(results, name, 'dice')),
        ...measured(results, 'combined', ['betti0_error']),
      ]),
    ),
  );
  return markdownTable(
    ['Set', 'Network', 'Artery Dice (%)', 'Vein Dice (%)', 'Combined Dice (%)', 'Betti-0 error'],
    rows,
  );
}

/** The paper's Tables 5 and 7. */
export function combinedTable(sets: SetResults[]): string {
  const metrics: Metric[] = ['dice', 'hd95', 'cldice', 'betti0_error', 'junction_f1'];
  const paper = [
    ['*Paper, TFFM*', ...printed(TABLE_5.tffm, metrics)],
    ['*Paper, baseline*', ...printed(TABLE_5.baseline, metrics)],
  ];
  const rows = sets.flatMap((set) => {
    const { ours, lwnet } = set.paperSize;
    const { difference = { mean: {}, interval: {} } } = ours;
    const theirs = TABLE_7[set.name];
    return grouped(titleOf(set), [
      ['TFFM', ...measured(ours, 'combined', metrics)],
      ['TFFM − baseline', ...metrics.map((metric) => meanWithInterval(difference, 'combined', metric))],
      ...(lwnet ? [['lwnet', ...measured(lwnet, 'combined', metrics)]] : []),
      ...(theirs ? [['*Paper*', ...printed(theirs, metrics)]] : []),
    ]);
  });
  return markdownTable(['Set', 'Network', ...metrics.map(headingOf)], [...grouped('*Fundus-AVSeg*', paper), ...rows]);
}

/** The paper's Table 6. */
export function classTable(sets: SetResults[]): string {
  const classes = ['artery', 'vein'] as const;
  const metrics: Metric[] = [
    'dice',
    'hd95',
    'cldice',
    'components',
    'skeleton_f1',
    'junction_precision',
    'junction_recall',
  ];
  const paper = classes.map((name) => [name, '*Paper*', ...printed(TABLE_6[name], metrics)]);
  const rows = sets
    .filter(({ paperSize }) => paperSize.ours.mean.artery)
    .flatMap((set) =>
      grouped(
        titleOf(set),
        classes.flatMap((name) =>
          grouped(
            name,
            networksOf(set.paperSize)
              .filter(([network]) => network !== 'Baseline')
              .map(([network, results]) => [network, ...measured(results, name, metrics)]),
          ),
        ),
      ),
    );
  return markdownTable(
    ['Set', 'Class', 'Network', ...metrics.map(headingOf)],
    [...grouped('*Fundus-AVSeg*', paper), ...rows],
  );
}
