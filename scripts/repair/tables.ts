import { SCORED_CLASSES, type PictureScores } from '../../src/evaluation/score.ts';
import { sum } from '../../src/statistics.ts';
import { markdownTable } from '../generated-docs.ts';
import type { RepairScores, Tally } from './score.ts';

export interface ScoredSet {
  name: string;
  pictures: (RepairScores & { file: string })[];
}

const SHARES = ['dice', 'cldice', 'skeleton_recall', 'junction_f1'] as const;

export function accuracyTable(sets: ScoredSet[]): string {
  const rows = sets.flatMap(({ name, pictures }) =>
    SCORED_CLASSES.filter((scored) => pictures[0].plain[scored]).map((scored) => {
      const change = (read: (scores: PictureScores) => number | undefined, scale = 1): string =>
        (['plain', 'repaired'] as const)
          .map((when) => pictures.flatMap((picture) => read(picture[when]) ?? []))
          .map((values) => ((scale * sum(values)) / values.length).toFixed(scale === 1 ? 1 : 2))
          .join(' → ');
      return [
        name,
        scored,
        change((scores) => scores[scored]?.betti0_error),
        ...SHARES.map((metric) => change((scores) => scores[scored]?.[metric], 100)),
      ];
    }),
  );
  const head = ['Betti-0 error', 'Dice', 'clDice', 'Skeleton recall', 'Junction F1'];
  return markdownTable(['Set', 'Class', ...head], rows);
}

export function trustTable(sets: ScoredSet[]): string {
  const percent = (tallies: Tally[]): string =>
    `${((100 * sum(tallies.map(([hits]) => hits))) / sum(tallies.map(([, total]) => total))).toFixed(0)}%`;
  return markdownTable(
    ['Set', 'Pictures', 'Bridges on a true vessel', 'First ten doubts wrong', 'Any place on a vessel wrong'],
    sets.map(({ name, pictures }) => [
      name,
      String(pictures.length),
      ...(['bridged', 'doubted', 'anywhere'] as const).map((key) => percent(pictures.map((picture) => picture[key]))),
    ]),
  );
}

/** The ten pictures whose Dice, averaged over the classes scored, gains least. */
export function worstTable(sets: ScoredSet[]): string {
  const dice = ({ artery, vein, combined }: PictureScores): number =>
    artery && vein ? 50 * ((artery.dice ?? 0) + (vein.dice ?? 0)) : 100 * (combined.dice ?? 0);
  const gains = sets.flatMap(({ name, pictures }) =>
    pictures.map(({ file, plain, repaired }) => ({ picture: `${name}/${file}`, gain: dice(repaired) - dice(plain) })),
  );
  const worst = gains.sort((a, b) => a.gain - b.gain).slice(0, 10);
  return markdownTable(
    ['Picture', 'Change in Dice'],
    worst.map(({ picture, gain }) => [picture, gain.toFixed(2)]),
  );
}
