import sharp, { type Sharp } from 'sharp';
import type { RgbImage } from '../src/image/image.ts';

const PRINTED_SIDE = 1400;

function open({ width, height, data }: RgbImage): Sharp {
  return sharp(data, { raw: { width, height, channels: 3 }, limitInputPixels: false });
}

/** Masks are nearly all black, so higher levels of compression cost time and save little. */
export function encodePng(image: RgbImage): Promise<Uint8Array> {
  return open(image).png({ compressionLevel: 3 }).toBuffer();
}

/** A JPEG large enough to print on a page. */
export async function toDataUrl(image: RgbImage): Promise<string> {
  const resized = open(image).resize(PRINTED_SIDE, PRINTED_SIDE, { fit: 'inside', withoutEnlargement: true });
  return `data:image/jpeg;base64,${(await resized.jpeg({ quality: 85 }).toBuffer()).toString('base64')}`;
}
