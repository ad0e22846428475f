// The same photograph, stored the ways that cameras, converters and people get wrong.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { newUid } from '../../src/dicom/uid.ts';
import { writeDicom } from '../../src/dicom/write.ts';
import type { RgbImage } from '../../src/image/image.ts';
import { ROOT } from './programs.ts';

export const fault = (name: string): Uint8Array => readFileSync(path.join(ROOT, 'test/fixtures/faults', name));

export const sharpOf = ({ width, height, data }: RgbImage) => sharp(data, { raw: { width, height, channels: 3 } });

export async function resized(image: RgbImage, width: number, height: number): Promise<RgbImage> {
  return { width, height, data: await sharpOf(image).resize(width, height, { fit: 'fill' }).raw().toBuffer() };
}

/** An ophthalmic photograph of these pixels, with any attribute added or replaced. */
export function dicomOf({ width, height, data }: RgbImage, attributes: object = {}): Uint8Array {
  return writeDicom({
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.77.1.5.1',
    ...{ SOPInstanceUID: newUid(), SeriesInstanceUID: newUid(), StudyInstanceUID: newUid(), Modality: 'OP' },
    ...{ Rows: height, Columns: width, SamplesPerPixel: 3, BitsAllocated: 8, PhotometricInterpretation: 'RGB' },
    PixelData: new Uint8Array(data).buffer,
    ...attributes,
  }).bytes;
}

/** Replaces bytes, given as Latin-1 text, by as many others. */
export function patched(bytes: Uint8Array, ...pairs: [string, string][]): Uint8Array {
  const copy = Buffer.from(bytes);
  for (const [from, to] of pairs) {
    const at = copy.indexOf(from, 0, 'latin1');
    if (at < 0 || from.length !== to.length) throw new Error(`Cannot patch ${from}.`);
    copy.write(to, at, 'latin1');
  }
  return copy;
}

export function twelveBitsInSixteen({ width, height, data }: RgbImage) {
  const values = Uint16Array.from(data, (value) => value << 4);
  return sharp(values, { raw: { width, height, channels: 3 } }).toColourspace('rgb16');
}

export function ppmOf({ width, height, data }: RgbImage): Buffer {
  return Buffer.concat([Buffer.from(`P6\n# a comment\n${width} ${height}\n255\n`), data]);
}

export function bmpOf({ width, height, data }: RgbImage): Buffer {
  const stride = 4 * Math.ceil((3 * width) / 4);
  const file = Buffer.alloc(54 + stride * height);
  file.write('BM');
  [file.length, 0, 54, 40, width, height, 1 + (24 << 16)].forEach((value, i) => file.writeUInt32LE(value, 2 + 4 * i));
  data.forEach((value, at) => {
    const pixel = Math.floor(at / 3);
    file[54 + (height - 1 - Math.floor(pixel / width)) * stride + 3 * (pixel % width) + 2 - (at % 3)] = value;
  });
  return file;
}
