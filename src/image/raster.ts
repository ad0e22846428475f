import { InputError } from '../errors.ts';
import { FORMAT_LIST, formatOf, type FileFormat, type RasterFormat } from './formats.ts';
import type { RgbImage, Size } from './image.ts';
import { layoutOfJpeg } from './jpeg.ts';

/** The platform's reader of pictures that are not DICOM. Both calls honour EXIF rotation; transparency becomes black. */
export interface RasterReader {
  size(bytes: Uint8Array): Promise<Size>;
  decode(bytes: Uint8Array): Promise<RgbImage>;
}

const CUT_SHORT = 'The pixel data is incomplete: the file is cut short.';

/** Refuses what one platform's decoder would fail on, and another's would quietly get wrong. */
export function requireReadableRaster(bytes: Uint8Array): RasterFormat {
  if (bytes.length === 0) throw new InputError('The file is empty.');
  const format = formatOf(bytes);
  if (format === 'DICOM') throw new InputError('The file is DICOM, not a picture of labels.');
  if (!format) throw new InputError(`The file is not a readable ${FORMAT_LIST}.`);
  if (format === 'JPEG') requireReadableJpeg(bytes);
  if (format === 'PNG' && !isWholePng(bytes)) throw new InputError(CUT_SHORT);
  return format;
}

export function requireReadableJpeg(bytes: Uint8Array): void {
  const { isWhole, components, bits = 8 } = layoutOfJpeg(bytes);
  if (!isWhole) throw new InputError(CUT_SHORT);
  if (bits !== 8) throw new InputError(`A JPEG of ${bits} bits is not supported. Export it uncompressed or lossless.`);
  if (components === 4) {
    throw new InputError(
      "The JPEG is in CMYK, made for print, and has lost the camera's colours. Use the RGB original.",
    );
  }
}

function isWholePng(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 8; at + 8 <= bytes.length; at += 12 + view.getUint32(at)) {
    if (String.fromCharCode(...bytes.subarray(at + 4, at + 8)) === 'IEND') return true;
  }
  return false;
}

export function requireBrowserFormat(format?: FileFormat): void {
  if (format === 'TIFF' || format === 'PPM')
    throw new InputError(`Browsers cannot read ${format}; "tffm segment" can.`);
}
