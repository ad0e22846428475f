import type { Size } from './image.ts';

export interface Filter {
  support: number;
  weight(offset: number): number;
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
export const LANCZOS: Filter = { support: 3, weight: (x) => (Math.abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0) };
export const TRIANGLE: Filter = { support: 1, weight: (x) => Math.max(0, 1 - Math.abs(x)) };

export interface Plane extends Size {
  data: Float32Array;
}

interface Taps {
  count: number;
  first: Int32Array;
  weights: Float32Array;
}

/** Pillow's sampling grid and antialiasing, which the networks were trained with. */
export function tapsFor(length: number, extent: number, target: number, filter: Filter): Taps {
  const scale = extent / target;
  const stretch = Math.max(1, scale);
  const count = Math.min(length, Math.ceil(2 * filter.support * stretch));
  const first = new Int32Array(target);
  const weights = new Float32Array(target * count);
  for (let i = 0; i < target; i++) {
    const centre = (i + 0.5) * scale;
    first[i] = Math.max(0, Math.min(length - count, Math.floor(centre - filter.support * stretch + 0.5)));
    let total = 0;
    for (let tap = 0; tap < count; tap++) {
      total += weights[i * count + tap] = filter.weight((first[i] + tap + 0.5 - centre) / stretch);
    }
    for (let tap = 0; tap < count; tap++) weights[i * count + tap] /= total;
  }
  return { count, first, weights };
}

/** Resamples each row and transposes, so that two calls resample both axes. Four rows share each weight. */
function resampleRows({ width, height, data }: Plane, { count, first, weights }: Taps): Plane {
  const target = first.length;
  const out = new Float32Array(target * height);
  for (let top = 0; top < height; top += 4) {
    const y1 = Math.min(top + 1, height - 1);
    const y2 = Math.min(top + 2, height - 1);
    const y3 = Math.min(top + 3, height - 1);
    const row0 = top * width;
    const row1 = y1 * width;
    const row2 = y2 * width;
    const row3 = y3 * width;
    for (let i = 0, tap = 0; i < target; i++) {
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let x = first[i], end = x + count; x < end; x++) {
        const weight = weights[tap++];
        sum0 += weight * data[row0 + x];
        sum1 += weight * data[row1 + x];
        sum2 += weight * data[row2 + x];
        sum3 += weight * data[row3 + x];
      }
      const column = i * height;
      out[column + top] = sum0;
      out[column + y1] = sum1;
      out[column + y2] = sum2;
      out[column + y3] = sum3;
    }
  }
  return { width: height, height: target, data: out };
}

export function resample(plane: Plane, target: Size, filter: Filter): Plane {
  const across = resampleRows(plane, tapsFor(plane.width, plane.width, target.width, filter));
  return resampleRows(across, tapsFor(plane.height, plane.height, target.height, filter));
}
