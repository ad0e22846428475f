import type { Point, Size } from '../image/image';
import type { Spans } from '../image/hull';

/** The pixels of the field of view that a round brush covers on its way from one point to the next. */
export function brushPixels(from: Point, to: Point, radius: number, field: Size & Spans): Uint32Array {
  const pixels: number[] = [];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const lengthSquared = dx * dx + dy * dy || 1;
  const bottom = Math.min(field.height - 1, Math.max(from.y, to.y) + radius);
  for (let y = Math.max(0, Math.ceil(Math.min(from.y, to.y) - radius)); y <= bottom; y++) {
    const right = Math.min(field.right[y] - 1, Math.max(from.x, to.x) + radius);
    for (let x = Math.max(field.left[y], Math.ceil(Math.min(from.x, to.x) - radius)); x <= right; x++) {
      const along = Math.max(0, Math.min(1, ((x - from.x) * dx + (y - from.y) * dy) / lengthSquared));
      if ((x - from.x - along * dx) ** 2 + (y - from.y - along * dy) ** 2 <= radius ** 2)
        pixels.push(y * field.width + x);
    }
  }
  return new Uint32Array(pixels);
}
