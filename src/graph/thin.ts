import type { Runs } from '../image/components';

/** Neighbourhoods, one bit a neighbour clockwise from the top left, whose centre goes in the given passes. */
const IN_FIRST_PASS = [3, 6, 11, 12, 14, 131, 134, 143, 159, 161, 194, 198, 207, 227, 231, 243];
const IN_SECOND_PASS = [24, 26, 56, 62, 63, 96, 104, 108, 126, 176, 192, 224, 248, 249, 252];
const IN_BOTH_PASSES = [7, 10, 15, 28, 30, 31, 40, 60, 112, 120, 124, 130, 135, 160, 193, 195, 199, 225, 240, 241];

const PASSES = new Uint8Array(256);
[IN_FIRST_PASS, IN_SECOND_PASS, IN_BOTH_PASSES].forEach((codes, i) => {
  for (const code of codes) PASSES[code] = i + 1;
});

/** For a neighbourhood of two pixels side by side, one more than the first one's bit. */
const TIPS = new Uint8Array(256);
for (let bit = 0; bit < 8; bit++) TIPS[(1 << bit) | (1 << ((bit + 1) % 8))] = bit + 1;
const MIN_STAIRS = 6;

const SET = 1;
const QUEUED = 2;

/**
 * The skeleton's pixels in raster order, the same as scikit-image's `skeletonize` (after Zhang and Suen).
 * Only pixels beside a change are looked at again, so the time follows the vessels' area.
 * @param keepsDiagonals Departs from scikit-image where it eats a vessel at exactly 45° from its tip to its root.
 */
export function thin({ width, height, rowStart, from, to }: Runs, keepsDiagonals = false): Int32Array {
  const stride = width + 2;
  const grid = new Uint8Array(stride * (height + 2));
  const forEachRun = (visit: (start: number, end: number, shift: number) => void): void => {
    for (let y = 0; y < height; y++) {
      const shift = stride + 1 + 2 * y;
      for (let run = rowStart[y]; run < rowStart[y + 1]; run++) visit(from[run] + shift, to[run] + shift, shift);
    }
  };

  let area = 0;
  forEachRun((start, end) => {
    for (let at = start; at < end; at++) grid[at] = SET;
    area += end - start;
  });
  const queue = new Int32Array(area);
  let queued = 0;
  forEachRun((start, end) => {
    for (let at = start; at < end; at++) {
      if (at > start && at < end - 1 && grid[at - stride] & grid[at + stride] & SET) continue;
      grid[at] |= QUEUED;
      queue[queued++] = at;
    }
  });
  wearDown(grid, stride, queue, queued, keepsDiagonals);

  let count = 0;
  forEachRun((start, end, shift) => {
    for (let at = start; at < end; at++) if (grid[at] !== 0) queue[count++] = at - shift;
  });
  return queue.slice(0, count);
}

function wearDown(grid: Uint8Array, stride: number, queue: Int32Array, queued: number, keepsDiagonals: boolean): void {
  const around = new Int32Array([-stride - 1, -stride, -stride + 1, 1, stride + 1, stride, stride - 1, -1]);
  const doomed = new Int32Array(queue.length);
  for (let pass = 1; queued > 0; pass ^= 3) {
    let kept = 0;
    let removed = 0;
    for (let i = 0; i < queued; i++) {
      const at = queue[i];
      const above = at - stride;
      const below = at + stride;
      const code =
        (grid[above - 1] & SET) |
        ((grid[above] & SET) << 1) |
        ((grid[above + 1] & SET) << 2) |
        ((grid[at + 1] & SET) << 3) |
        ((grid[below + 1] & SET) << 4) |
        ((grid[below] & SET) << 5) |
        ((grid[below - 1] & SET) << 6) |
        ((grid[at - 1] & SET) << 7);
      const passes =
        keepsDiagonals && TIPS[code] && startsStaircase(grid, at, around, TIPS[code] - 1) ? 0 : PASSES[code];
      if (passes & pass) doomed[removed++] = at;
      else if (passes) queue[kept++] = at;
      else grid[at] = SET;
    }
    for (let i = 0; i < removed; i++) grid[doomed[i]] = 0;
    for (let i = 0; i < removed; i++) {
      for (let k = 0; k < 8; k++) {
        const at = doomed[i] + around[k];
        if (grid[at] !== SET) continue;
        grid[at] = SET | QUEUED;
        queue[kept++] = at;
      }
    }
    queued = kept;
  }
}

/** Whether a diagonal line, two pixels thick, leads away from a tip. */
function startsStaircase(grid: Uint8Array, tip: number, around: Int32Array, bit: number): boolean {
  const [diagonal, side] = bit % 2 === 0 ? [around[bit], around[bit + 1]] : [around[(bit + 1) % 8], around[bit]];
  for (let step = 1, at = tip + diagonal; step <= MIN_STAIRS; step++, at += diagonal) {
    if (!grid[at] || !grid[at + side] || grid[at - side] || grid[at + 2 * side]) return false;
  }
  return true;
}
