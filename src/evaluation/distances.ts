import { findRuns } from '../image/components.ts';
import type { Mask } from '../image/image.ts';

/** Pixels as y * width + x, in raster order. */
export type Pixels = Int32Array;

/** The pixels with a background 4-neighbour. Outside the picture is background. */
export function borderOf(mask: Mask): Pixels {
  const { width, data } = mask;
  const { from, to } = findRuns(mask);
  const border: number[] = [];
  from.forEach((start, run) => {
    for (let at = start; at < to[run]; at++) {
      if (at === start || at === to[run] - 1 || !data[at - width] || !data[at + width]) border.push(at);
    }
  });
  return new Int32Array(border);
}

/** The exact Euclidean distance from each source to the nearest target, or Infinity if none is within `limit`. */
export function nearestDistances(sources: Pixels, targets: Pixels, width: number, limit = Infinity): Float64Array {
  const distances = new Float64Array(sources.length).fill(Infinity);
  if (targets.length === 0) return distances;
  const rows = Math.floor(targets[targets.length - 1] / width) + 1;
  const rowStart = new Int32Array(rows + 1);
  for (const pixel of targets) rowStart[Math.floor(pixel / width) + 1]++;
  for (let y = 0; y < rows; y++) rowStart[y + 1] += rowStart[y];

  const gapInRow = (x: number, y: number): number => {
    if (y < 0 || y >= rows) return Infinity;
    const pixel = y * width + x;
    let low = rowStart[y];
    for (let high = rowStart[y + 1]; low < high;) {
      const middle = (low + high) >> 1;
      if (targets[middle] < pixel) low = middle + 1;
      else high = middle;
    }
    return Math.min(
      low > rowStart[y] ? pixel - targets[low - 1] : Infinity,
      low < rowStart[y + 1] ? targets[low] - pixel : Infinity,
    );
  };

  sources.forEach((pixel, i) => {
    const x = pixel % width;
    const y = (pixel - x) / width;
    let best = gapInRow(x, y) ** 2;
    for (let dy = 1; dy * dy < best && dy <= limit && (dy <= y || y + dy < rows); dy++) {
      const dx = Math.min(gapInRow(x, y - dy), gapInRow(x, y + dy));
      best = Math.min(best, dx * dx + dy * dy);
    }
    if (best <= limit * limit) distances[i] = Math.sqrt(best);
  });
  return distances;
}
