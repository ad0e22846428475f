import type { Size } from './image.ts';
import { LANCZOS, tapsFor } from './resample.ts';

// Red, green and blue share one double, 17 bits each, so that one multiplication weighs all three.
const LANE = 2 ** 17;
const WEIGHT_BITS = 8;
/** In levels. It keeps each lane above zero under the filter's negative lobes. */
const HEADROOM = 128;
const EMPTY_SUM = (HEADROOM + 0.5) * 2 ** WEIGHT_BITS * (1 + LANE + LANE * LANE);
const CLAMPED = Uint8Array.from({ length: LANE >> WEIGHT_BITS }, (_, i) => Math.max(0, Math.min(255, i - HEADROOM)));

export function pack(red: number, green: number, blue: number): number {
  return red + LANE * green + LANE * LANE * blue;
}

function levelOf(lanes: number): number {
  return CLAMPED[(lanes & (LANE - 1)) >> WEIGHT_BITS];
}

/**
 * Resizes a picture with Lanczos' filter to square planes of red, green and blue in [0, 1].
 * As in Pillow, each pass gives 8 bits. Only a few rows are held at a time.
 * @param readRow Fills a row with packed pixels.
 * @param extent The source's size. It may be fractional.
 */
export function resampleRgb(readRow: (y: number, row: Float64Array) => void, extent: Size, side: number): Float32Array {
  const source = new Float64Array(Math.ceil(extent.width));
  const [across, { count, first, weights }] = [extent.width, extent.height].map((length) => {
    const taps = tapsFor(Math.ceil(length), length, side, LANCZOS);
    return { ...taps, weights: wholeWeights(taps.weights, taps.count) };
  });
  const planes = new Float32Array(3 * side * side);
  const recent = new Float64Array(count * side);
  const sums = new Float64Array(side);
  for (let y = 0, row = 0; y < side; y++) {
    for (; row < first[y] + count; row++) {
      readRow(row, source);
      filterAcross(source, across.first, across.weights, recent, (row % count) * side);
    }
    sums.fill(EMPTY_SUM);
    for (let tap = 0; tap < count; tap += 3) {
      const weightOf = (next: number): number => (tap + next < count ? weights[y * count + tap + next] : 0);
      addThreeRows(sums, recent, (first[y] + tap) * side, weightOf(0), weightOf(1), weightOf(2));
    }
    unpackRow(sums, planes, y * side);
  }
  return planes;
}

/** Rounds the running total, so that each pixel's weights still sum to one. */
function wholeWeights(shares: Float32Array, count: number): Float64Array {
  const weights = new Float64Array(shares.length);
  for (let i = 0, total = 0; i < shares.length; i++) {
    const before = i % count === 0 ? 0 : total;
    total = before + shares[i] * 2 ** WEIGHT_BITS;
    weights[i] = Math.round(total) - Math.round(before);
  }
  return weights;
}

function filterAcross(
  source: Float64Array,
  first: Int32Array,
  weights: Float64Array,
  out: Float64Array,
  at: number,
): void {
  const count = (weights.length / first.length) | 0;
  for (let x = 0, tap = 0; x < first.length; x++) {
    let sum = EMPTY_SUM;
    for (let from = first[x], end = from + count; from < end; from++) sum += weights[tap++] * source[from];
    out[at + x] = pack(levelOf(sum), levelOf(sum / LANE), levelOf(sum / (LANE * LANE)));
  }
}

/** @param ring Its rows wrap around. */
function addThreeRows(sums: Float64Array, ring: Float64Array, start: number, a: number, b: number, c: number): void {
  const upper = start % ring.length;
  const middle = (start + sums.length) % ring.length;
  const lower = (start + 2 * sums.length) % ring.length;
  for (let x = 0; x < sums.length; x++) sums[x] += a * ring[upper + x] + b * ring[middle + x] + c * ring[lower + x];
}

function unpackRow(sums: Float64Array, planes: Float32Array, at: number): void {
  const plane = sums.length * sums.length;
  for (let x = 0; x < sums.length; x++) {
    const sum = sums[x];
    planes[at + x] = levelOf(sum) * (1 / 255);
    planes[plane + at + x] = levelOf(sum / LANE) * (1 / 255);
    planes[2 * plane + at + x] = levelOf(sum / (LANE * LANE)) * (1 / 255);
  }
}
