import sharp from 'sharp';
import type { RgbImage } from '../../src/image/image';

/** Masks are nearly all black, so higher levels of compression cost time and save little. */
export function encodePng({ width, height, data }: RgbImage): Promise<Uint8Array> {
  return sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false })
    .png({ compressionLevel: 3 })
    .toBuffer();
}
