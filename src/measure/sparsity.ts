import type { Runs } from '../image/components.ts';
import { isInField } from '../image/field-of-view.ts';
import type { Spans } from '../image/hull.ts';
import type { Point } from '../image/image.ts';

export interface Sparsity {
  /** Distances to the nearest vessel, in square pixels. */
  mean: number;
  largest: number;
  /** Where the largest is, in photograph pixels. */
  emptiest: Point;
}

const PROBES_ACROSS = 128;

/** How far the retina lies from its nearest vessel, on a lattice of probes that pass their nearest pixels on. */
export function sparsityOf(
  { width, height, rowStart, from, to }: Runs,
  field: Spans,
  stretch: number,
): Sparsity | undefined {
  const step = Math.ceil(Math.max(width, height) / PROBES_ACROSS);
  // A spare probe on each side, so that no neighbour needs a test.
  const [columns, rows] = [Math.ceil(width / step) + 3, Math.ceil(height / step) + 3];
  const [nearestX, nearestY, squared] = [0, 1, 2].map(() => new Float64Array(columns * rows).fill(Infinity));
  const offer = (column: number, row: number, x: number, y: number): void => {
    const dx = (x - (column - 1) * step) * stretch;
    const dy = (y - (row - 1) * step) / stretch;
    const probe = row * columns + column;
    if (dx * dx + dy * dy >= squared[probe]) return;
    squared[probe] = dx * dx + dy * dy;
    nearestX[probe] = x;
    nearestY[probe] = y;
  };
  for (let y = 0; y < height; y++) {
    const row = Math.round(y / step) + 1;
    for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
      const first = from[run] - y * width;
      const last = to[run] - y * width - 1;
      for (let column = Math.floor(first / step); column <= Math.ceil(last / step); column++) {
        offer(column + 1, row, Math.max(first, Math.min(last, column * step)), y);
      }
    }
  }
  for (const sense of [1, -1, 1]) {
    const behind = [-1, -columns - 1, -columns, -columns + 1].map((offset) => sense * offset);
    for (let row = sense > 0 ? 1 : rows - 2; row > 0 && row < rows - 1; row += sense) {
      for (let column = sense > 0 ? 1 : columns - 2; column > 0 && column < columns - 1; column += sense) {
        const probe = row * columns + column;
        for (let k = 0; k < 4; k++) offer(column, row, nearestX[probe + behind[k]], nearestY[probe + behind[k]]);
      }
    }
  }

  const found = { mean: 0, largest: 0, emptiest: { x: 0, y: 0 } };
  let count = 0;
  for (let y = 0; y < height; y += step) {
    for (let x = 0; x < width; x += step) {
      if (!isInField(field, x, y)) continue;
      const gap = Math.sqrt(squared[(y / step + 1) * columns + x / step + 1]);
      found.mean += (gap - found.mean) / ++count;
      if (gap > found.largest) [found.largest, found.emptiest] = [gap, { x, y }];
    }
  }
  return count > 0 && Number.isFinite(found.largest) ? found : undefined;
}
