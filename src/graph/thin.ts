import type { Runs } from '../image/components.ts';
import { BitGrid, CELL } from './bit-grid.ts';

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

/** From three bits of each of three rows, top row first and leftmost lowest, to a neighbourhood. */
const NEIGHBOURHOODS = Uint8Array.from({ length: 512 }, (_, bits) =>
  [0, 1, 2, 5, 8, 7, 6, 3].reduce((code, bit, i) => code | (((bits >> bit) & 1) << i), 0),
);

/**
 * The skeleton's pixels in raster order, the same as scikit-image's `skeletonize` (after Zhang and Suen).
 * Only pixels beside a change are looked at again, so the time follows the vessels' area.
 * @param keepsDiagonals Departs from scikit-image where it eats a vessel at exactly 45° from its tip to its root.
 */
export function thin(runs: Omit<Runs, 'rowStart'>, keepsDiagonals = false): Int32Array {
  const grid = new BitGrid(runs);
  const { cells, stride } = grid;
  const unsettled = cells.slice();
  const queue = grid.occupiedCells();
  const [worn, wornBits] = [new Int32Array(queue.length), new Uint16Array(queue.length)];
  let queued = queue.length;
  const unsettle = (cell: number, bits: number): void => {
    const set = bits & cells[cell];
    if (set === 0) return;
    if (unsettled[cell] === 0) queue[queued++] = cell;
    unsettled[cell] |= set;
  };

  for (let pass = 1; queued > 0; pass ^= 3) {
    let wornCount = 0;
    const count = queued;
    queued = 0;
    for (let i = 0; i < count; i++) {
      const cell = queue[i];
      const verdicts = judge(grid, cell, unsettled[cell], pass, keepsDiagonals);
      unsettled[cell] = verdicts >>> CELL;
      if (unsettled[cell] !== 0) queue[queued++] = cell;
      wornBits[wornCount] = verdicts;
      if (wornBits[wornCount] !== 0) worn[wornCount++] = cell;
    }
    for (let i = 0; i < wornCount; i++) cells[worn[i]] ^= wornBits[i];
    for (let i = 0; i < wornCount; i++) {
      const bits = wornBits[i];
      for (let cell = worn[i] - stride; cell <= worn[i] + stride; cell += stride) {
        unsettle(cell, bits | (bits << 1) | (bits >> 1));
        if (bits & 1) unsettle(cell - 1, 1 << (CELL - 1));
        if (bits >> (CELL - 1)) unsettle(cell + 1, 1);
      }
    }
  }
  return grid.pixels();
}

/** Of a cell's given pixels: in the low half those that go in this pass, and in the high half those that may in the next. */
function judge(grid: BitGrid, cell: number, pixels: number, pass: number, keepsDiagonals: boolean): number {
  const above = grid.withNeighbours(cell - grid.stride);
  const here = grid.withNeighbours(cell);
  const below = grid.withNeighbours(cell + grid.stride);
  const inner = ((above & below) >> 1) & here & (here >> 2);
  let verdicts = 0;
  for (let left = pixels & ~inner; left !== 0; left &= left - 1) {
    const bit = 31 - Math.clz32(left & -left);
    const code = NEIGHBOURHOODS[((above >> bit) & 7) | (((here >> bit) & 7) << 3) | (((below >> bit) & 7) << 6)];
    if (TIPS[code] !== 0 && keepsDiagonals && startsStaircase(grid, cell * CELL + bit, TIPS[code] - 1)) continue;
    verdicts |= VERDICTS[4 * pass + PASSES[code]] << bit;
  }
  return verdicts;
}

/** By this pass and by the passes in which a pixel goes. A table spares the processor a branch that it cannot foresee. */
const VERDICTS = Int32Array.from({ length: 12 }, (_, i) => ((i >> 2) & i ? 1 : i & 3 ? 1 << CELL : 0));

/** Whether a diagonal line, two pixels thick, leads away from a tip. */
function startsStaircase(grid: BitGrid, tip: number, bit: number): boolean {
  const row = grid.stride * CELL;
  const toward = (neighbour: number): number => DOWN[neighbour % 8] * row + ACROSS[neighbour % 8];
  const diagonal = toward(bit + (bit % 2));
  const side = toward(bit + 1 - (bit % 2));
  for (let step = 1, at = tip + diagonal; step <= MIN_STAIRS; step++, at += diagonal) {
    if (!grid.has(at) || !grid.has(at + side) || grid.has(at - side) || grid.has(at + 2 * side)) return false;
  }
  return true;
}

const ACROSS = [-1, 0, 1, 1, 1, 0, -1, -1];
const DOWN = [-1, -1, -1, 0, 1, 1, 1, 0];
