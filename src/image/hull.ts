import type { Size } from './image.ts';

/** One stretch of pixels a row: columns left[y] to right[y] - 1. A row without any has left = right = 0. */
export interface Spans {
  left: Int32Array;
  right: Int32Array;
}

export function emptySpans({ height }: Size): Spans {
  return { left: new Int32Array(height), right: new Int32Array(height) };
}

/** Widens spans, in place, to their convex hull. */
export function fillConvexHull({ left, right }: Spans): void {
  const rows = [...left.keys()].filter((y) => right[y] > left[y]);
  fillSide(left, rows, -1);
  fillSide(right, rows, 1);
}

function fillSide(edge: Int32Array, rows: number[], outward: number): void {
  const corners: number[] = [];
  for (const y of rows) {
    while (corners.length > 1) {
      const [a, b] = corners.slice(-2);
      if (outward * ((edge[b] - edge[a]) * (y - a) - (edge[y] - edge[a]) * (b - a)) > 0) break;
      corners.pop();
    }
    corners.push(y);
  }
  for (let i = 1; i < corners.length; i++) {
    const [a, b] = [corners[i - 1], corners[i]];
    for (let y = a + 1; y < b; y++) edge[y] = Math.round(edge[a] + ((edge[b] - edge[a]) * (y - a)) / (b - a));
  }
}

/** Convex spans, less a margin on every side. */
export function shrinkSpans({ left, right }: Spans, margin: number): Spans {
  const shrunk = { left: new Int32Array(left.length), right: new Int32Array(left.length) };
  for (let y = margin; y < left.length - margin; y++) {
    const from = Math.max(left[y - margin], left[y] + margin, left[y + margin]);
    const to = Math.min(right[y - margin], right[y] - margin, right[y + margin]);
    if (to > from) [shrunk.left[y], shrunk.right[y]] = [from, to];
  }
  return shrunk;
}

export function areaOfSpans({ left, right }: Spans): number {
  return right.reduce((area, to, y) => area + to - left[y], 0);
}
