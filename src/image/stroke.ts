import type { Spans } from './hull.ts';
import type { Point, Size } from './image.ts';

/** No thinner line is unbroken. */
const LEAST_RADIUS = 0.5;

/** The pixels, each once, of a line with round ends whose width runs evenly from one value to another. */
export function strokePixels(line: Point[], [first, last]: [number, number], area: Size & Partial<Spans>): Uint32Array {
  const pixels = new Set<number>();
  const steps = Math.max(1, line.length - 1);
  const radiusAt = (position: number): number =>
    Math.max(LEAST_RADIUS, (first + ((last - first) * position) / steps) / 2);
  line.slice(0, steps).forEach((from, i) => {
    const to = line[i + 1] ?? from;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const lengthSquared = dx * dx + dy * dy || 1;
    const reach = Math.max(radiusAt(i), radiusAt(i + 1));
    const bottom = Math.min(area.height - 1, Math.max(from.y, to.y) + reach);
    for (let y = Math.max(0, Math.ceil(Math.min(from.y, to.y) - reach)); y <= bottom; y++) {
      const right = Math.min((area.right?.[y] ?? area.width) - 1, Math.max(from.x, to.x) + reach);
      for (let x = Math.max(area.left?.[y] ?? 0, Math.ceil(Math.min(from.x, to.x) - reach)); x <= right; x++) {
        const along = Math.max(0, Math.min(1, ((x - from.x) * dx + (y - from.y) * dy) / lengthSquared));
        const gapSquared = (x - from.x - along * dx) ** 2 + (y - from.y - along * dy) ** 2;
        if (gapSquared <= radiusAt(i + along) ** 2) pixels.add(y * area.width + x);
      }
    }
  });
  return Uint32Array.from(pixels);
}
