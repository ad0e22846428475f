import type { Spans } from '../image/hull';
import { distance, type Point, type Size } from '../image/image';

/** The pixels of an unbroken line whose width runs evenly from one value to another. */
export function strokePixels(line: Point[], [first, last]: [number, number], area: Size & Partial<Spans>): Uint32Array {
  const reach = Math.max(first, last) / 2 + 1;
  const range = (values: number[], size: number): number[] => [
    Math.max(0, Math.floor(Math.min(...values) - reach)),
    Math.min(size, Math.ceil(Math.max(...values) + reach)),
  ];
  const [left, right] = range(
    line.map(({ x }) => x),
    area.width,
  );
  const [top, bottom] = range(
    line.map(({ y }) => y),
    area.height,
  );
  if (right <= left || bottom <= top) return new Uint32Array();
  const isDrawn = new Uint8Array((right - left) * (bottom - top));
  const pixels: number[] = [];
  const drawRow = (y: number, from: number, to: number): void => {
    if (y < top || y >= bottom) return;
    const end = Math.min(to + 1, right, area.right?.[y] ?? right);
    for (let x = Math.max(from, left, area.left?.[y] ?? left); x < end; x++) {
      const at = (y - top) * (right - left) + x - left;
      if (!isDrawn[at]) pixels.push(y * area.width + x);
      isDrawn[at] = 1;
    }
  };
  const stamp = (x: number, y: number, radius: number): void => {
    drawRow(Math.round(y), Math.round(x), Math.round(x));
    for (let row = Math.ceil(y - radius); row <= y + radius; row++) {
      const half = Math.sqrt(Math.max(0, radius ** 2 - (row - y) ** 2));
      drawRow(row, Math.ceil(x - half), Math.floor(x + half));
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
  return new Uint32Array(pixels);
}
