import type { Spans } from '../image/hull';
import { distance, type Point, type Size } from '../image/image';
import { isInField } from '../segmentation/field-of-view';

/** The pixels of an unbroken line whose width runs evenly from one value to another. */
export function strokePixels(line: Point[], [first, last]: [number, number], area: Size & Partial<Spans>): Uint32Array {
  const { width, height, left, right } = area;
  const field = left && right && { left, right };
  const pixels = new Set<number>();
  const add = (x: number, y: number): void => {
    if (x >= 0 && y >= 0 && x < width && y < height && (!field || isInField(field, x, y))) pixels.add(y * width + x);
  };
  const stamp = (x: number, y: number, radius: number): void => {
    add(Math.round(x), Math.round(y));
    for (let row = Math.ceil(y - radius); row <= y + radius; row++) {
      const half = Math.sqrt(Math.max(0, radius ** 2 - (row - y) ** 2));
      for (let column = Math.ceil(x - half); column <= x + half; column++) add(column, row);
    }
  };
  let sinceStamp = Infinity;
  line.forEach((from, i) => {
    const to = line[i + 1] ?? from;
    const steps = Math.max(1, Math.ceil(2 * distance(from, to)));
    for (let step = 0; step < steps; step++) {
      const along = step / steps;
      const radius = (first + ((last - first) * (i + along)) / Math.max(1, line.length - 1)) / 2;
      sinceStamp += 0.5;
      if (sinceStamp < radius / 3 && to !== from) continue;
      sinceStamp = 0;
      stamp(from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along, radius);
    }
  });
  return Uint32Array.from(pixels);
}
