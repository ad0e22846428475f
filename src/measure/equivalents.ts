/** Formulas that sum up the widths of the widest vessels as the calibre of the central artery or vein. */

type Pair = (narrow: number, wide: number) => number;
export type ArteryOrVein = 'artery' | 'vein';

const KNUDTSON = { artery: 0.88, vein: 0.95 };

/** In the unit of the widths. */
export function knudtson(widths: number[], name: ArteryOrVein): number {
  return combine(widths, (narrow, wide) => KNUDTSON[name] * Math.hypot(narrow, wide));
}

const HUBBARD: Record<ArteryOrVein, Pair> = {
  artery: (narrow, wide) => Math.sqrt(0.87 * narrow ** 2 + 1.01 * wide ** 2 - 0.22 * narrow * wide - 10.76),
  vein: (narrow, wide) => Math.sqrt(0.72 * narrow ** 2 + 0.91 * wide ** 2 + 450.05),
};

/** Its constants hold in micrometres only. */
export function hubbard(microns: number[], name: ArteryOrVein): number {
  return combine(microns, HUBBARD[name]);
}

/** Pairs the widest with the narrowest, carries an odd middle one over, and sorts again, until one is left. */
function combine(widths: number[], pair: Pair): number {
  if (widths.length < 2) return widths[0];
  const sorted = widths.toSorted((a, b) => a - b);
  const last = sorted.length - 1;
  const next = sorted
    .slice(0, (last >> 1) + 1)
    .map((width, i) => (2 * i < last ? pair(width, sorted[last - i]) : width));
  return combine(next, pair);
}
