import { resized, type Runs } from '../image/components.ts';
import type { Mask } from '../image/image.ts';

/**
 * A mask and its runs without holes of one pixel, which the pixel grid leaves in sharp forks.
 * The mask is copied only if it has any. Each hole becomes a run of its own, at the end.
 */
export function withoutPinholes(mask: Mask, runs: Runs): { mask: Mask; runs: Omit<Runs, 'rowStart'> } {
  const { width, height, data } = mask;
  const { from, to } = runs;
  const holes: number[] = [];
  for (let run = 1; run < from.length; run++) {
    const hole = to[run - 1];
    if (from[run] !== hole + 1 || hole % width === 0 || hole % width === width - 1) continue;
    if (data[hole - width] && data[hole + width]) holes.push(hole);
  }
  if (holes.length === 0) return { mask, runs };
  const filled = data.slice();
  const [starts, ends] = [from, to].map((values) => resized(values, from.length + holes.length));
  holes.forEach((hole, i) => {
    filled[hole] = 1;
    starts[from.length + i] = hole;
    ends[from.length + i] = hole + 1;
  });
  return { mask: { width, height, data: filled }, runs: { width, height, from: starts, to: ends } };
}
