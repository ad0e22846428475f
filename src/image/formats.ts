import { isDicom } from './dicom-signature.ts';

/** The pictures that every command takes. A signature is matched against the first bytes, read as Latin-1. */
const RASTER_FORMATS = {
  JPEG: { extensions: ['jpg', 'jpeg', 'jpe', 'jfif'], signature: /^\xff\xd8\xff/ },
  PNG: { extensions: ['png'], signature: /^\x89PNG/ },
  TIFF: { extensions: ['tif', 'tiff'], signature: /^(II[*+]\0|MM\0[*+])/ },
  WebP: { extensions: ['webp'], signature: /^RIFF.{4}WEBP/s },
  GIF: { extensions: ['gif'], signature: /^GIF8[79]a/ },
  BMP: { extensions: ['bmp'], signature: /^BM.{10}\0\0.\0\0\0/s },
  PPM: { extensions: ['ppm', 'pgm', 'pbm', 'pnm'], signature: /^P[1-6]\s+[#\d]/ },
};
export type RasterFormat = keyof typeof RASTER_FORMATS;
export type FileFormat = 'DICOM' | RasterFormat;

const RASTER_NAMES = Object.keys(RASTER_FORMATS) as RasterFormat[];
export const FORMAT_LIST = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(['DICOM', ...RASTER_NAMES]);
/** As many as `formatOf` needs. */
export const SIGNATURE_BYTES = 132;

export function formatOf(bytes: Uint8Array): FileFormat | undefined {
  // DICOM first: its preamble may hold a TIFF's signature.
  if (isDicom(bytes)) return 'DICOM';
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  return RASTER_NAMES.find((name) => RASTER_FORMATS[name].signature.test(start));
}

export function formatOfName(name: string): FileFormat | undefined {
  const extension = /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '';
  if (['dcm', 'dicom'].includes(extension)) return 'DICOM';
  return RASTER_NAMES.find((format) => RASTER_FORMATS[format].extensions.includes(extension));
}

export function withoutExtension(name: string): string {
  return formatOfName(name) ? name.slice(0, name.lastIndexOf('.')) : name;
}
