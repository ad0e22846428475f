import * as fc from 'fast-check';
import sharp from 'sharp';
import { sharpReader } from '../../library/raster.ts';
import { decodeRle } from '../../src/dicom/rle.ts';
import { writeDicom } from '../../src/dicom/write.ts';
import { InputError } from '../../src/errors.ts';
import type { RgbImage } from '../../src/image/image.ts';
import { describeFile, readPhotograph } from '../../src/pipeline/read-photograph.ts';
import manifest from '../fixtures/dicom/manifest.json' with { type: 'json' };
import { bytesOf, isSame, photographOf } from '../support/photographs.ts';

const read = (bytes: Uint8Array) => readPhotograph({ name: 'file', bytes }, sharpReader);
const meanError = (a: RgbImage, b: RgbImage): number =>
  a.data.reduce((total, value, i) => total + Math.abs(value - b.data[i]), 0) / a.data.length;

test.each(manifest.filter(({ file, kind }) => kind === 'same' && !file.startsWith('public/')))(
  '$file has the pixels of $reference',
  async ({ file, reference }) => {
    expect(isSame((await photographOf(file)).image, (await photographOf(reference!)).image)).toBe(true);
  },
);

test.each([
  ['j2k-lossy.dcm', 'clean.dcm'],
  ['jpeg-ybr422.dcm', 'clean.dcm'],
  ['jpeg-rgb.dcm', 'clean.dcm'],
  ['ybr-full.dcm', 'clean-small.dcm'],
  ['redfree-mono1.dcm', 'redfree-mono2.dcm'],
])('%s is turned into RGB exactly once', async (file, reference) => {
  expect(meanError((await photographOf(file)).image, (await photographOf(reference)).image)).toBeLessThan(2);
});

test('a file inside a larger buffer is read from its own offset', async () => {
  const bytes = bytesOf('jpeg-lossless.dcm');
  const pool = new Uint8Array(bytes.length + 10).fill(7);
  pool.set(bytes, 3);
  expect(isSame((await read(pool.subarray(3, 3 + bytes.length))).image, (await photographOf('clean.dcm')).image)).toBe(
    true,
  );
});

test('twelve bits stored as sixteen keep their brightness', async () => {
  const { header } = await photographOf('op16.dcm');
  const { SOPClassUID, SOPInstanceUID, SeriesInstanceUID, StudyInstanceUID } = header;
  const { bytes } = writeDicom({
    ...{
      SOPClassUID,
      SOPInstanceUID,
      SeriesInstanceUID,
      StudyInstanceUID,
      Rows: 1,
      Columns: 1,
      SamplesPerPixel: 3,
      BitsAllocated: 16,
    },
    PhotometricInterpretation: 'RGB',
    PixelData: new Uint16Array([3200, 1600, 16]).buffer,
  });
  expect([...(await read(bytes)).image.data]).toEqual([200, 100, 1]);
});

test('pixel spacing keeps its order, rows first, and a spacing of zero is none', async () => {
  const { header } = await photographOf('clean-small.dcm');
  const { SOPClassUID, SOPInstanceUID, SeriesInstanceUID, StudyInstanceUID } = header;
  const spacingOf = async (PixelSpacing: number[]) => {
    const { bytes } = writeDicom({ SOPClassUID, SOPInstanceUID, SeriesInstanceUID, StudyInstanceUID, PixelSpacing });
    return (await describeFile({ name: 'file', bytes }, sharpReader)).PixelSpacing;
  };
  expect([await spacingOf([0.008, 0.011]), await spacingOf([0, 0])]).toEqual([[0.008, 0.011], undefined]);
});

test('a picture past the pixel limit is refused from its header', async () => {
  const jpeg = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
    .jpeg()
    .toBuffer();
  const frameHeader = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  jpeg.writeUInt16BE(20_000, frameHeader + 5);
  jpeg.writeUInt16BE(20_000, frameHeader + 7);
  await expect(read(jpeg)).rejects.toThrow('the limit is 120 megapixels');
});

test.each(['rle.dcm', 'jpeg-ybr422.dcm', 'deflated.dcm', 'no-meta.dcm', 'j2k-lossy.dcm'])(
  '%s, cut anywhere, is refused with a message',
  async (file) => {
    const bytes = bytesOf(file);
    const cut = fc.property(fc.oneof(fc.nat(2000), fc.nat(bytes.length - 100)), (length) =>
      expect(read(bytes.slice(0, length))).rejects.toThrow(InputError),
    );
    await fc.assert(cut, { seed: 2, numRuns: 25 });
  },
);

test('a damaged header gives a picture or a message, and the next file is read as ever', async () => {
  const bytes = bytesOf('jpeg-ybr422.dcm');
  const damage = fc.property(fc.integer({ min: 132, max: 2400 }), fc.nat(255), async (at, value) => {
    const outcome = await read(bytes.with(at, value)).catch((error) => error);
    expect(
      outcome instanceof InputError || outcome.image.data.length === outcome.image.width * outcome.image.height * 3,
    ).toBe(true);
  });
  await fc.assert(damage, { seed: 3, numRuns: 150 });
  expect((await read(bytes)).image.width).toBe(701);
});

test('RLE restores literal and repeated runs of 16-bit samples', async () => {
  const runs = fc.array(fc.record({ value: fc.nat(65535), count: fc.integer({ min: 1, max: 128 }) }), { minLength: 1 });
  const restores = fc.property(runs, (all) => {
    const [high, low] = [8, 0].map((shift) =>
      all.flatMap(({ value, count }) => [(257 - count) & 255, (value >> shift) & 255]),
    );
    const header = new Uint32Array(16);
    header.set([2, 64, 64 + high.length]);
    const expected = all.flatMap(({ value, count }) => Array(count).fill(value));
    const decoded = decodeRle(
      new Uint8Array([...new Uint8Array(header.buffer), ...high, ...low]),
      expected.length,
      1,
      2,
    );
    expect([...new Uint16Array(decoded.buffer)]).toEqual(expected);
  });
  await fc.assert(restores, { seed: 4 });
});
