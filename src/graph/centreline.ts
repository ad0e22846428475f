import { norm, valueAt, type Mask } from '../image/image.ts';

/** An ordered, smoothed line along a vessel, with a point about every pixel. */
export interface Centreline {
  x: Float32Array;
  y: Float32Array;
  /** Across the line at each point, in pixels. Too wide near junctions, where the mask holds two vessels. */
  widths: Float32Array;
  length: number;
}

/** A Gaussian of 2 px takes out the pixel grid's stair steps, which would add up to 8% to a length. */
const SIGMA = 2;
const BELL = Float64Array.from({ length: 3 * SIGMA + 1 }, (_, offset) => Math.exp(-(offset ** 2) / (2 * SIGMA ** 2)));

export function centrelineOf(pixels: number[], mask: Mask): Centreline {
  const { x, y } = smooth(pixels, mask.width);
  const last = pixels.length - 1;
  const widths = new Float32Array(pixels.length);
  let length = 0;
  for (let i = 0; i <= last; i++) {
    if (i > 0) length += norm(x[i] - x[i - 1], y[i] - y[i - 1]);
    const back = Math.max(0, i - 3);
    const ahead = Math.min(last, i + 3);
    const step = norm(x[ahead] - x[back], y[ahead] - y[back]);
    const normalX = step > 0 ? (y[back] - y[ahead]) / step : 1;
    const normalY = step > 0 ? (x[ahead] - x[back]) / step : 0;
    widths[i] = toWall(mask, x[i], y[i], normalX, normalY) + toWall(mask, x[i], y[i], -normalX, -normalY);
  }
  return { x, y, widths, length };
}

/** The line is mirrored through its end points, so they stay in place and a straight line stays straight. */
function smooth(pixels: number[], width: number): Pick<Centreline, 'x' | 'y'> {
  const count = pixels.length;
  const reach = Math.min(count - 1, BELL.length - 1);
  const [first, last] = [reach, reach + count - 1];
  // Columns and rows in turn.
  const line = new Int32Array(2 * (count + 2 * reach));
  for (let i = 0; i < count; i++) {
    const row = (pixels[i] / width) | 0;
    line[2 * (first + i)] = pixels[i] - row * width;
    line[2 * (first + i) + 1] = row;
  }
  let weight = 1;
  for (let offset = 1; offset <= reach; offset++) {
    weight += 2 * BELL[offset];
    for (let axis = 0; axis < 2; axis++) {
      line[2 * (first - offset) + axis] = 2 * line[2 * first + axis] - line[2 * (first + offset) + axis];
      line[2 * (last + offset) + axis] = 2 * line[2 * last + axis] - line[2 * (last - offset) + axis];
    }
  }
  const [x, y] = [new Float32Array(count), new Float32Array(count)];
  for (let i = 0, at = 2 * first; i < count; i++, at += 2) {
    let columns = line[at];
    let rows = line[at + 1];
    for (let offset = 1; offset <= reach; offset++) {
      columns += BELL[offset] * (line[at - 2 * offset] + line[at + 2 * offset]);
      rows += BELL[offset] * (line[at + 1 - 2 * offset] + line[at + 1 + 2 * offset]);
    }
    x[i] = columns / weight;
    y[i] = rows / weight;
  }
  return { x, y };
}

/** The distance along a direction at which the interpolated mask falls to one half. */
export function toWall(mask: Mask, x: number, y: number, dx: number, dy: number): number {
  let inner = coverage(mask, x, y);
  if (inner < 0.5) return 0;
  for (let reach = 1; ; reach++) {
    const outer = coverage(mask, x + dx * reach, y + dy * reach);
    if (outer < 0.5) {
      const middle = coverage(mask, x + dx * (reach - 0.5), y + dy * (reach - 0.5));
      return middle < 0.5
        ? reach - 1 + (0.5 * (inner - 0.5)) / (inner - middle)
        : reach - 0.5 + (0.5 * (middle - 0.5)) / (middle - outer);
    }
    inner = outer;
  }
}

function coverage(mask: Mask, x: number, y: number): number {
  const { width, height, data } = mask;
  const column = Math.floor(x);
  const row = Math.floor(y);
  const at = row * width + column;
  const right = x - column;
  const left = 1 - right;
  if (column >= 0 && row >= 0 && column < width - 1 && row < height - 1) {
    const upper = left * data[at] + right * data[at + 1];
    return upper + (y - row) * (left * data[at + width] + right * data[at + width + 1] - upper);
  }
  const upper = left * valueAt(mask, column, row) + right * valueAt(mask, column + 1, row);
  return (
    upper + (y - row) * (left * valueAt(mask, column, row + 1) + right * valueAt(mask, column + 1, row + 1) - upper)
  );
}
