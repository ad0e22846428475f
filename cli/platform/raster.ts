import sharp, { type Sharp } from 'sharp';
import { InputError, messageOf } from '../../src/errors';
import { requireSupportedSize } from '../../src/image/image';
import type { RasterReader } from '../../src/photograph';

async function withSharp<T>(bytes: Uint8Array, read: (picture: Sharp) => Promise<T>): Promise<T> {
  try {
    // Browsers are told to ignore colour profiles too, so both give the networks the same values.
    return await read(sharp(bytes, { autoOrient: true, ignoreIcc: true, failOn: 'error', limitInputPixels: false }));
  } catch (error) {
    throw new InputError(`The file is not a readable DICOM, JPEG, PNG or TIFF: ${messageOf(error)}`, { cause: error });
  }
}

export const sharpReader: RasterReader = {
  async size(bytes) {
    const { autoOrient } = await withSharp(bytes, (picture) => picture.metadata());
    requireSupportedSize(autoOrient);
    return autoOrient;
  },
  async decode(bytes) {
    const size = await this.size(bytes);
    const pixels = await withSharp(bytes, (picture) =>
      picture.flatten().toColourspace('srgb').raw({ depth: 'uchar' }).toBuffer(),
    );
    return { ...size, data: new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.length) };
  },
};
