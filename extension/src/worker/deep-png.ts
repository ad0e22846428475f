import ExifReader from 'exifreader';
import { decode } from 'fast-png';
import { toEightBits } from '../../../src/image/depth.ts';
import type { RgbImage } from '../../../src/image/image.ts';

const BIT_DEPTH_AT = 24;

/** A browser keeps only the upper byte of 16 bits, and a camera's 12 lie mostly in the lower one. */
export const isDeepPng = (bytes: Uint8Array): boolean => bytes[BIT_DEPTH_AT] === 16;

export function decodeDeepPng(bytes: Uint8Array): RgbImage {
  const { width, height, channels, data } = decode(bytes);
  const orientation = Number(ExifReader.load(bytes.slice().buffer).Orientation?.value ?? 1);
  // By EXIF's numbers, what was done to the stored picture.
  const isTransposed = orientation > 4;
  const [flipsAcross, flipsDown] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const size = isTransposed ? { width: height, height: width } : { width, height };
  const rgb = new Uint16Array(3 * width * height);
  for (let y = 0, to = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      const column = isTransposed ? y : x;
      const row = isTransposed ? x : y;
      const from =
        channels * ((flipsDown ? height - 1 - row : row) * width + (flipsAcross ? width - 1 - column : column));
      const opacity = channels % 2 === 0 ? data[from + channels - 1] / 0xffff : 1;
      for (let colour = 0; colour < 3; colour++) rgb[to++] = opacity * data[from + (channels < 3 ? 0 : colour)];
    }
  }
  return { ...size, data: toEightBits(rgb) };
}
