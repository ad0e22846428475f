import { imageSize } from 'image-size';
import { readFile } from 'node:fs/promises';
import sharp, { type Sharp } from 'sharp';
import { InputError, messageOf } from '../src/errors.ts';
import { toEightBits } from '../src/image/depth.ts';
import { requireSupportedSize } from '../src/image/image.ts';
import { requireReadableRaster, type RasterReader } from '../src/image/raster.ts';

async function withSharp<T>(bytes: Uint8Array, read: (picture: Sharp) => Promise<T>): Promise<T> {
  const format = requireReadableRaster(bytes);
  try {
    const readable = format === 'BMP' || format === 'PPM' ? await asTiff(bytes) : bytes;
    // As in browsers, so that both give the networks the same values: no colour profile, and no turning of a WebP.
    const options = { autoOrient: format !== 'WebP', ignoreIcc: true };
    return await read(sharp(readable, { ...options, failOn: 'error', limitInputPixels: false }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`The file is not a readable ${format}: ${messageOf(error)}`, { cause: error });
  }
}

let magick: Promise<typeof import('@imagemagick/magick-wasm')> | undefined;

/** For the formats that sharp lacks. */
async function asTiff(bytes: Uint8Array): Promise<Uint8Array> {
  requireSupportedSize(imageSize(bytes));
  const { ImageMagick, MagickFormat } = await (magick ??= import('@imagemagick/magick-wasm').then(async (library) => {
    await library.initializeImageMagick(
      await readFile(new URL(import.meta.resolve('@imagemagick/magick-wasm/magick.wasm'))),
    );
    return library;
  }));
  return ImageMagick.read(bytes, (image) => image.write(MagickFormat.Tiff, (tiff) => tiff.slice()));
}

export const sharpReader: RasterReader = {
  size: (bytes) =>
    withSharp(bytes, async (picture) => {
      const { width, height, autoOrient, format } = await picture.metadata();
      requireSupportedSize({ width, height });
      return format === 'webp' ? { width, height } : autoOrient;
    }),

  decode: (bytes) =>
    withSharp(bytes, async (picture) => {
      const { depth, space, ...size } = await picture.metadata();
      requireSupportedSize(size);
      if (space === 'cmyk') throw new InputError('The picture is in CMYK, made for print. Use the RGB original.');
      const isDeep = depth === 'ushort';
      const { data, info } = await picture
        .flatten()
        .toColourspace(isDeep ? 'rgb16' : 'srgb')
        .raw({ depth: isDeep ? 'ushort' : 'uchar' })
        .toBuffer({ resolveWithObject: true });
      const { buffer, byteOffset, length } = data;
      return {
        width: info.width,
        height: info.height,
        data: isDeep
          ? toEightBits(new Uint16Array(buffer, byteOffset, length / 2))
          : new Uint8Array(buffer, byteOffset, length),
      };
    }),
};
