import { norm, type Mask } from '../image/image';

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
const BELL = Array.from({ length: 3 * SIGMA + 1 }, (_, offset) => Math.exp(-(offset ** 2) / (2 * SIGMA ** 2)));

export function centrelineOf(pixels: number[], mask: Mask): Centreline {
  const x = smooth(pixels.map((pixel) => pixel % mask.width));
  const y = smooth(pixels.map((pixel) => Math.floor(pixel / mask.width)));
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
function smooth(values: number[]): Float32Array {
  const last = values.length - 1;
  const reach = Math.min(last, BELL.length - 1);
  const smoothed = new Float32Array(values.length);
  for (let i = 0; i <= last; i++) {
    let total = values[i];
    let weight = 1;
    for (let offset = 1; offset <= reach; offset++) {
      const before = i >= offset ? values[i - offset] : 2 * values[0] - values[offset - i];
      const after = i + offset <= last ? values[i + offset] : 2 * values[last] - values[2 * last - i - offset];
      total += BELL[offset] * (before + after);
      weight += 2 * BELL[offset];
    }
    smoothed[i] = total / weight;
  }
  return smoothed;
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

function coverage({ width, height, data }: Mask, x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const at = row * width + column;
  if (column >= 0 && row >= 0 && column < width - 1 && row < height - 1) {
    const corners = data[at] + data[at + 1] + data[at + width] + data[at + width + 1];
    if (corners % 4 === 0) return corners / 4;
  }
  const left = column >= 0 && column < width ? column + 1 - x : 0;
  const right = column >= -1 && column < width - 1 ? x - column : 0;
  let total = 0;
  if (row >= 0 && row < height) total += (row + 1 - y) * ((left && left * data[at]) + (right && right * data[at + 1]));
  if (row >= -1 && row < height - 1) {
    total += (y - row) * ((left && left * data[at + width]) + (right && right * data[at + width + 1]));
  }
  return total;
}
