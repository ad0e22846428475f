import { imageSize } from 'image-size';
import { InputError } from '../../../src/errors.ts';
import type { RasterFormat } from '../../../src/image/formats.ts';
import { requireSupportedSize, type RgbImage } from '../../../src/image/image.ts';
import { requireBrowserFormat, requireReadableRaster, type RasterReader } from '../../../src/image/raster.ts';
import { decodeDeepPng, isDeepPng } from './deep-png.ts';

/** Rows read at a time. A canvas of the whole photograph would be one more copy of it. */
const STRIP = 64;

async function read<T>(bytes: Uint8Array, use: (format: RasterFormat) => Promise<T>): Promise<T> {
  const format = requireReadableRaster(bytes);
  requireBrowserFormat(format);
  try {
    requireSupportedSize(imageSize(bytes));
    return await use(format);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`The file is not a readable ${format}.`, { cause: error });
  }
}

const bitmapOf = (bytes: Uint8Array): Promise<ImageBitmap> =>
  createImageBitmap(new Blob([bytes as BlobPart]), { colorSpaceConversion: 'none' });

export const browserReader: RasterReader = {
  size: (bytes) =>
    read(bytes, async (format) => {
      const { width, height, orientation = 1 } = imageSize(bytes);
      // A PNG's rotation is in a chunk that `imageSize` does not read.
      if (format !== 'PNG') return orientation > 4 ? { width: height, height: width } : { width, height };
      const bitmap = await bitmapOf(bytes);
      const size = { width: bitmap.width, height: bitmap.height };
      bitmap.close();
      return size;
    }),

  decode: (bytes) =>
    read(bytes, async (format) =>
      format === 'PNG' && isDeepPng(bytes) ? decodeDeepPng(bytes) : pixelsOf(await bitmapOf(bytes)),
    ),
};

function pixelsOf(bitmap: ImageBitmap): RgbImage {
  const { width, height } = bitmap;
  const data = new Uint8Array(width * height * 3);
  const context = new OffscreenCanvas(width, STRIP).getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error('The browser gave no canvas to decode on.');
  for (let top = 0; top < height; top += STRIP) {
    context.fillRect(0, 0, width, STRIP);
    context.drawImage(bitmap, 0, -top);
    const rgba = context.getImageData(0, 0, width, Math.min(STRIP, height - top)).data;
    for (let from = 0, to = top * width * 3; from < rgba.length; from += 4, to += 3) {
      data[to] = rgba[from];
      data[to + 1] = rgba[from + 1];
      data[to + 2] = rgba[from + 2];
    }
  }
  bitmap.close();
  return { width, height, data };
}
