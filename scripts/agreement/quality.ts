// What the quality check makes of spoiled copies of good photographs, and how far their values have moved.
// usage: node scripts/agreement/quality.ts DATA PHOTOGRAPH...   (DATA/images/SET/* are only assessed)
import { InputError } from '../../src/errors.ts';
import type { RgbImage } from '../../src/image/image.ts';
import { median } from '../../src/statistics.ts';
import { cropToStrip, darken, defocus, misreadAsYbr, overexpose, veil } from '../../test/measure/support/degrade.ts';
import { picturesOf, readPicture, setsOf } from '../data-sets.ts';
import { printTable, segment, valuesOf, type Values } from './pipeline.ts';

const FAULTS: Record<string, (image: RgbImage) => RgbImage | Promise<RgbImage>> = {
  None: (image) => image,
  'Light at 30%': (image) => darken(image, 0.3),
  'Light at 15%': (image) => darken(image, 0.15),
  'Light at 8%': (image) => darken(image, 0.08),
  'Light at 400%': (image) => overexpose(image, 4),
  'Blur of 0.2% of the width': (image) => defocus(image, 2),
  'Blur of 0.4%': (image) => defocus(image, 4),
  'Blur of 0.8%': (image) => defocus(image, 8),
  'Veil of 60%': (image) => veil(image, 0.6),
  'Veil of 85%': (image) => veil(image, 0.85),
  'Cropped to a strip of 30%': (image) => cropToStrip(image, 0.3),
  'RGB read as YBR': misreadAsYbr,
};
const VERDICTS = ['Gradable', 'With a caution', 'Not gradable', 'Refused'];
const MOVING = ['crae_px', 'crve_px', 'avr', 'vessel_density_percent'];

async function judge(image: RgbImage, withValues: boolean): Promise<{ verdict: string; values: Values }> {
  try {
    const segmented = await segment(image);
    const { isRetina, isGradable, cautions } = segmented.quality;
    const verdict = VERDICTS[!isRetina ? 3 : !isGradable ? 2 : Math.min(1, cautions.length)];
    return { verdict, values: withValues ? valuesOf(segmented.masks, segmented) : {} };
  } catch (error) {
    if (error instanceof InputError) return { verdict: 'Refused', values: {} };
    throw error;
  }
}

const tally = (verdicts: string[]): number[] =>
  VERDICTS.map((name) => verdicts.filter((verdict) => verdict === name).length);

async function main(data: string, photographs: string[]): Promise<void> {
  const copies: { fault: string; verdict: string; moves: number[] }[] = [];
  for (const photograph of photographs) {
    const image = await readPicture(photograph);
    let clean: Values | undefined;
    for (const [fault, spoil] of Object.entries(FAULTS)) {
      const { verdict, values } = await judge(await spoil(image), true);
      clean ??= values;
      copies.push({
        fault,
        verdict,
        moves: MOVING.map((id) => 100 * ((values[id] ?? NaN) / (clean?.[id] ?? NaN) - 1)),
      });
    }
  }
  const columns = (some: typeof copies, summary: (moves: number[]) => string): string[] =>
    MOVING.map((_, i) => some.map(({ moves }) => moves[i]).filter(Number.isFinite)).map((moves) =>
      moves.length > 0 ? summary(moves) : '–',
    );
  const ids = MOVING.map((id) => `\`${id}\``);
  printTable(
    ['Fault', ...VERDICTS, ...ids],
    Object.keys(FAULTS).map((fault) => {
      const some = copies.filter((copy) => copy.fault === fault);
      return [
        fault,
        ...tally(some.map(({ verdict }) => verdict)),
        ...columns(some, (moves) => `${median(moves).toFixed(1)}%`),
      ];
    }),
  );
  printTable(
    ['Verdict', 'Copies', ...ids],
    VERDICTS.slice(0, 3).map((verdict) => {
      const some = copies.filter((copy) => copy.verdict === verdict && copy.fault !== 'None');
      const summary = (moves: number[]): string =>
        `${median(moves.map(Math.abs)).toFixed(1)}% (${Math.max(...moves.map(Math.abs)).toFixed(0)}%)`;
      return [verdict, some.length, ...columns(some, summary)];
    }),
  );

  const rows = [];
  for (const set of setsOf(data)) {
    const verdicts = [];
    for (const { image } of picturesOf(data, set))
      verdicts.push((await judge(await readPicture(image), false)).verdict);
    rows.push([set, ...tally(verdicts)]);
  }
  printTable(['Set', ...VERDICTS], rows);
}

void main(process.argv[2], process.argv.slice(3));
