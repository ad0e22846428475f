import { imageSize } from 'image-size';
import { InputError } from '../../../src/errors';
import { requireSupportedSize } from '../../../src/image/image';
import type { RasterReader } from '../../../src/photograph';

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
    const context = new OffscreenCanvas(width, height).getContext('2d', { alpha: false, willReadFrequently: true });
    if (!context) throw new Error('The browser gave no canvas to decode on.');
    context.drawImage(bitmap, 0, 0);
    bitmap.close();
    const rgba = context.getImageData(0, 0, width, height).data;
    const data = new Uint8Array(width * height * 3);
    for (let from = 0, to = 0; to < data.length; from += 4, to += 3) {
      data[to] = rgba[from];
      data[to + 1] = rgba[from + 1];
      data[to + 2] = rgba[from + 2];
    }
    return { width, height, data };
  },
};
