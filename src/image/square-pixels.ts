import type { Point } from './image.ts';

/** Everything is measured on square pixels of the photograph's pixel area. Their x is the photograph's times this. */
export function stretchOf({ aspect = 1 }: { aspect?: number }): number {
  return Math.sqrt(aspect);
}

export function toSquare({ x, y }: Point, stretch: number): Point {
  return { x: x * stretch, y: y / stretch };
}

export function fromSquare({ x, y }: Point, stretch: number): Point {
  return { x: x / stretch, y: y * stretch };
}
