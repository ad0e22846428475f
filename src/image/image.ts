import { InputError } from '../errors.ts';

export interface Size {
  width: number;
  height: number;
}

/** Pixel coordinates: x to the right, y down, and (0, 0) the centre of the first pixel. */
export interface Point {
  x: number;
  y: number;
}

/** Interleaved 8-bit red, green and blue. */
export interface RgbImage extends Size {
  data: Uint8Array;
  /** A pixel's width over its height, where it is not 1. */
  aspect?: number;
}

/** One byte a pixel, 0 or 1. */
export interface Mask extends Size {
  data: Uint8Array;
}

export const MAX_PIXELS = 120_000_000;

/** Call before allocating for a size that a file claims. */
export function requireSupportedSize({ width, height }: Size): void {
  if (!(width > 0 && height > 0)) throw new InputError('The picture has no size.');
  if (width * height > MAX_PIXELS) {
    throw new InputError(
      `The picture claims ${width} × ${height} pixels; the limit is ${MAX_PIXELS / 1e6} megapixels.`,
    );
  }
}

export function emptyMask({ width, height }: Size): Mask {
  return { width, height, data: new Uint8Array(width * height) };
}

/** Other programs' masks often hold 0 and 255. */
export function binary(mask: Mask): Mask {
  const { width, height, data } = mask;
  if (data.length !== width * height) {
    throw new InputError(`A mask of ${width} × ${height} pixels has one byte for each, not ${data.length} in all.`);
  }
  let used = 0;
  for (let at = 0; at < data.length; at++) used |= data[at];
  return used <= 1 ? mask : { width, height, data: data.map((value) => Math.min(1, value)) };
}

export function pointOf(pixel: number, width: number): Point {
  return { x: pixel % width, y: Math.floor(pixel / width) };
}

/** Faster than Math.hypot, which guards against overflows that pixels cannot reach. */
export function norm(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

export function distance(a: Point, b: Point): number {
  return norm(a.x - b.x, a.y - b.y);
}

/** The value at the nearest pixel; 0 outside the mask. */
export function valueAt({ width, height, data }: Mask, x: number, y: number): number {
  const column = Math.floor(x + 0.5);
  const row = Math.floor(y + 0.5);
  return column < 0 || row < 0 || column >= width || row >= height ? 0 : data[row * width + column];
}
