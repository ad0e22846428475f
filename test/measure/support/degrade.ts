import sharp, { type Sharp } from 'sharp';
import { sharpReader } from '../../../library/raster.ts';
import { findFieldOfView, isInField } from '../../../src/image/field-of-view.ts';
import { shrinkSpans } from '../../../src/image/hull.ts';
import type { RgbImage } from '../../../src/image/image.ts';

export async function withSharp(image: RgbImage, change: (picture: Sharp) => Sharp): Promise<RgbImage> {
  const picture = sharp(image.data, { raw: { width: image.width, height: image.height, channels: 3 } });
  return sharpReader.decode(await change(picture).png({ compressionLevel: 0 }).toBuffer());
}

/** A seeded stream of numbers from 0 to 1. */
export function randomStream(seed: number): () => number {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

function changeField(image: RgbImage, change: (value: number, channel: number, across: number) => number): RgbImage {
  const field = findFieldOfView(image);
  const data = new Uint8ClampedArray(image.data);
  for (let y = 0, at = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++, at += 3) {
      if (!isInField(field, x, y)) continue;
      for (let c = 0; c < 3; c++) data[at + c] = change(data[at + c], c, (x - field.crop.left) / field.crop.side);
    }
  }
  return { ...image, data: new Uint8Array(data.buffer) };
}

/** Less light on a sensor whose noise stays the same. */
export function darken(image: RgbImage, gain: number): RgbImage {
  const random = randomStream(1);
  return changeField(image, (value) => value * gain + 4 * (random() - random()));
}

export function overexpose(image: RgbImage, gain: number): RgbImage {
  return changeField(image, (value) => value * gain);
}

/** A veil of scattered light, as from a cataract. */
export function veil(image: RgbImage, share: number): RgbImage {
  const random = randomStream(2);
  return changeField(image, (value, c) => value * (1 - share) + [190, 140, 100][c] * share + 4 * (random() - random()));
}

/** @param sigma In thousandths of the picture's width. */
export function defocus(image: RgbImage, sigma: number): Promise<RgbImage> {
  return withSharp(image, (picture) => picture.blur((sigma * image.width) / 1000));
}

/** Blacks out the outermost pixels of the field of view. */
export function trimRim(image: RgbImage, pixels: number): RgbImage {
  const kept = shrinkSpans(findFieldOfView(image), pixels);
  const data = new Uint8Array(image.data.length);
  for (let y = 0; y < image.height; y++) {
    const [from, to] = [kept.left[y], kept.right[y]].map((x) => 3 * (y * image.width + x));
    if (from < to) data.set(image.data.subarray(from, to), from);
  }
  return { ...image, data };
}

/** Keeps a level strip through the middle, of the given share of the height. */
export function cropToStrip(image: RgbImage, share: number): Promise<RgbImage> {
  const height = Math.round(image.height * share);
  const top = (image.height - height) >> 1;
  return withSharp(image, (picture) => picture.extract({ left: 0, top, width: image.width, height }));
}

/** What a reader makes of RGB values that are labelled YBR_FULL. */
export function misreadAsYbr(image: RgbImage): RgbImage {
  const data = new Uint8ClampedArray(image.data.length);
  for (let at = 0; at < data.length; at += 3) {
    const [luma, blue, red] = [image.data[at], image.data[at + 1] - 128, image.data[at + 2] - 128];
    data.set([luma + 1.402 * red, luma - 0.344136 * blue - 0.714136 * red, luma + 1.772 * blue], at);
  }
  return { ...image, data: new Uint8Array(data.buffer) };
}
