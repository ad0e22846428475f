import { imageSize } from 'image-size';
import { InputError } from '../../../src/errors';
import { requireSupportedSize } from '../../../src/image/image';
import type { RasterReader } from '../../../src/photograph';

/** Rows read at a time. A canvas of the whole photograph would be one more copy of it. */
const STRIP = 64;

const unreadable = (cause?: unknown): InputError =>
  new InputError('The file is not a readable DICOM, JPEG or PNG.', { cause });

export const browserReader: RasterReader = {
  async size(bytes) {
    let found;
    try {
      found = imageSize(bytes);
    } catch (error) {
      throw unreadable(error);
    }
    if (found.type !== 'jpg' && found.type !== 'png') throw unreadable();
    const { width, height, orientation = 1 } = found;
    requireSupportedSize({ width, height });
    return orientation > 4 ? { width: height, height: width } : { width, height };
  },

  async decode(bytes) {
    await this.size(bytes);
    const bitmap = await createImageBitmap(new Blob([bytes as BlobPart]), { colorSpaceConversion: 'none' }).catch(
      (error) => {
        throw unreadable(error);
      },
    );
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
  },
};
