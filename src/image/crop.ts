import { boundsOf } from './box.ts';
import type { Spans } from './hull.ts';
import type { Point, Size } from './image.ts';
import { stretchOf } from './square-pixels.ts';

/** The square that the networks see. It may reach past the photograph. */
export interface Crop {
  left: number;
  top: number;
  /** In square pixels of the photograph's pixel area. */
  side: number;
  /** A pixel's width over its height, where it is not 1. */
  aspect?: number;
}

/** The crop in the photograph's own pixels. */
export function extentOf({ side, aspect = 1 }: Crop): Size {
  return { width: Math.round(side / stretchOf({ aspect })), height: Math.round(side * stretchOf({ aspect })) };
}

/** From a position on a network's grid of the given side to the photograph. */
export function toPhotograph({ x, y }: Point, crop: Crop, side: number): Point {
  const { width, height } = extentOf(crop);
  return { x: crop.left + (x + 0.5) * (width / side) - 0.5, y: crop.top + (y + 0.5) * (height / side) - 0.5 };
}

export function toNetwork({ x, y }: Point, crop: Crop, side: number): Point {
  const { width, height } = extentOf(crop);
  return { x: (x - crop.left + 0.5) * (side / width) - 0.5, y: (y - crop.top + 0.5) * (side / height) - 0.5 };
}

/** As in training: the square around the rows and columns of which more than a twentieth is lit. */
export function cropAround(spans: Spans, width: number, aspect?: number): Crop {
  const { left, right } = spans;
  const box = boundsOf(spans);
  const columns = new Int32Array(width + 1);
  right.forEach((to, y) => {
    columns[left[y]]++;
    columns[to]--;
  });
  for (let x = 1; x < width; x++) columns[x] += columns[x - 1];
  const extent = (counts: Int32Array, full: number): [number, number] => {
    const isLit = (count: number): boolean => count > full / 20;
    return [counts.findIndex(isLit), counts.findLastIndex(isLit) + 1];
  };
  const [x0, x1] = extent(columns.subarray(0, width), box.bottom - box.top);
  const [y0, y1] = extent(
    right.map((to, y) => to - left[y]),
    box.right - box.left,
  );
  const stretch = stretchOf({ aspect });
  const square = { left: 0, top: 0, side: Math.max((x1 - x0) * stretch, (y1 - y0) / stretch), aspect };
  const size = extentOf(square);
  return { ...square, left: Math.floor((x0 + x1 - size.width) / 2), top: Math.floor((y0 + y1 - size.height) / 2) };
}
