import type { Point, Size } from '../image/image';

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
  return { width: Math.round(side / Math.sqrt(aspect)), height: Math.round(side * Math.sqrt(aspect)) };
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
