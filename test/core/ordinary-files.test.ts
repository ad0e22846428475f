import * as fc from 'fast-check';
import sharp from 'sharp';
import { sharpReader } from '../../library/raster.ts';
import { createSegmenter, type Segmenter } from '../../library/segmenter.ts';
import { readDataset } from '../../src/dicom/dataset.ts';
import { dicomMoment } from '../../src/dicom/moment.ts';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import { writeSr } from '../../src/dicom/write-sr.ts';
import { InputError } from '../../src/errors.ts';
import { emptyMask, type RgbImage } from '../../src/image/image.ts';
import type { Source } from '../../src/image/photograph.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import { describeFile, readPhotograph } from '../../src/pipeline/read-photograph.ts';
import { saved } from '../support/highdicom.ts';
import { bytesOf, isSame, photographOf } from '../support/photographs.ts';
import { dciodvfyErrors, describeWith, program } from '../support/programs.ts';
import { bmpOf, dicomOf, fault, patched, ppmOf, sharpOf, twelveBitsInSixteen } from '../support/variants.ts';

const read = (bytes: Uint8Array) => readPhotograph({ name: 'file', bytes }, sharpReader);
let clean: RgbImage;
let segmenter: Segmenter;
type Case = [string, () => Uint8Array | Promise<Uint8Array>];

beforeAll(async () => {
  segmenter = await createSegmenter();
  clean = (await photographOf('clean-small.dcm')).image;
});

const sixteenBits = (valueOf: (value: number, at: number) => number, HighBit: number) =>
  dicomOf(clean, {
    BitsAllocated: 16,
    BitsStored: 12,
    HighBit,
    PixelData: Uint16Array.from(clean.data, valueOf).buffer,
  });

test.each<Case>([
  ['a meta header without its preamble', () => dicomOf(clean).subarray(132)],
  ['a meta header after DICM alone', () => dicomOf(clean).subarray(128)],
  ['an unknown character set', () => patched(dicomOf(clean), ['ISO_IR 192', 'ISO_IR 999'])],
  ['a stray bit above the stored ones', () => sixteenBits((value, at) => (value << 4) | (at ? 0 : 0x8000), 11)],
  ['stored bits at the top of the word', () => sixteenBits((value) => (value << 8) | 7, 15)],
  ['12 bits in a 16-bit PNG', () => twelveBitsInSixteen(clean).png().toBuffer()],
  ['12 bits in a 16-bit TIFF', () => twelveBitsInSixteen(clean).tiff({ compression: 'lzw' }).toBuffer()],
  ['a WebP', () => sharpOf(clean).webp({ lossless: true }).toBuffer()],
  ['a BMP', () => bmpOf(clean)],
  ['a PPM', () => ppmOf(clean)],
])('%s gives the clean pixels', async (_, make) => {
  expect(isSame((await read(await make())).image, clean)).toBe(true);
});

test('an RGB JPEG keeps its colours without the marker that says so', async () => {
  // The Adobe segment becomes a comment, and the components lose their telling names.
  const bytes = Buffer.from(patched(bytesOf('jpeg-rgb.dcm'), ['\xff\xee\0\x0eAdobe', '\xff\xfe\0\x0eAdobe']));
  const [frame, scan] = ['\xff\xc0\0\x11', '\xff\xda\0\x0c'].map((marker) => bytes.indexOf(marker, 0, 'latin1'));
  for (const i of [0, 1, 2]) bytes[frame + 10 + 3 * i] = bytes[scan + 5 + 2 * i] = i + 1;
  expect(isSame((await read(bytes)).image, (await photographOf('jpeg-rgb.dcm')).image)).toBe(true);
});

test('Latin-9 text is read', async () => {
  const bytes = patched(dicomOf(clean, { PatientName: 'C#ur' }), ['ISO_IR 192', 'ISO_IR 203'], ['C#ur', 'C\xbdur']);
  expect((await read(bytes)).header.PatientName).toBe('Cœur');
});

const pair = (gap: number, isStacked = false): Promise<Buffer> =>
  sharpOf(clean)
    .png()
    .toBuffer()
    .then(async (png) => {
      const { data: input, info } = await sharp(png).trim({ threshold: 40 }).toBuffer({ resolveWithObject: true });
      const [left, top] = isStacked ? [0, info.height + gap] : [info.width + gap, 0];
      return sharp({
        create: { width: info.width + left, height: info.height + top, channels: 3, background: 'black' },
      })
        .composite([
          { input, left: 0, top: 0 },
          { input, left, top },
        ])
        .png()
        .toBuffer();
    });

test.each<[...Case, string]>([
  ['an angiogram by its header', () => dicomOf(clean, { ImageType: ['ORIGINAL', 'PRIMARY', '', 'FA'] }), 'angiogram'],
  [
    'an angiogram by its pixels',
    () =>
      sharpOf({
        ...clean,
        data: clean.data.map((_, at, all) => (all[at - (at % 3)] > 30 ? 255 - all[at - (at % 3) + 1] : 0)),
      })
        .jpeg()
        .toBuffer(),
    'angiogram',
  ],
  ['the wide-field class', () => dicomOf(clean, { SOPClassUID: '1.2.840.10008.5.1.4.1.1.77.1.5.5' }), 'wide-field'],
  ['a field of 130 degrees', () => dicomOf(clean, { HorizontalFieldOfView: 130 }), 'wide-field'],
  ['a CMYK JPEG', () => sharpOf(clean).toColourspace('cmyk').jpeg().toBuffer(), 'CMYK'],
  ['a CMYK TIFF', () => sharpOf(clean).toColourspace('cmyk').tiff().toBuffer(), 'CMYK'],
  ['a 12-bit JPEG', () => patched(bytesOf('jpeg-rgb.dcm'), ['\xff\xc0\0\x11\x08', '\xff\xc1\0\x11\x0c']), '12 bits'],
  ['too few samples in the header', () => dicomOf(clean, { SamplesPerPixel: 1 }), 'does not match'],
  ['RGB labelled as 4:2:2', () => dicomOf(clean, { PhotometricInterpretation: 'YBR_FULL_422' }), 'does not match'],
  ['a scrambled JPEG 2000', () => fault('scrambled-j2k.dcm'), 'JPEG 2000 cannot be decoded'],
  ['two eyes apart', () => pair(20), 'several photographs'],
  ['two eyes that touch', () => pair(0), 'several photographs'],
  ['one eye above the other', () => pair(20, true), 'several photographs'],
])('%s is refused for what it is', async (_, make, cause) => {
  const segmented = read(await make()).then((photograph) => segmenter.segment(photograph));
  await expect(segmented).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(cause) });
});

test.each(['jpeg', 'png'] as const)('a %s that is cut anywhere is not even listed', async (format) => {
  const whole = await sharpOf(clean).toFormat(format, { progressive: true }).toBuffer();
  const isRefused = fc.property(fc.integer({ min: 8, max: whole.length - 5 }), (length) =>
    expect(describeFile({ name: 'cut', bytes: whole.subarray(0, length) }, sharpReader)).rejects.toThrow('cut short'),
  );
  await fc.assert(isRefused, { seed: 1, numRuns: 50 });
  const withTrailer = Buffer.concat([whole, Buffer.alloc(500, 0xff)]);
  expect((await read(withTrailer)).image.width).toBe(clean.width);
});

test('only a DICOM file has a second frame', async () => {
  const bytes = await sharpOf(clean).tiff().toBuffer();
  await expect(readPhotograph({ name: 'file', bytes }, sharpReader, 2)).rejects.toThrow(InputError);
});

function derive(source: Source) {
  const mask = emptyMask({ width: source.header.Columns, height: source.header.Rows });
  const [masks, provenance] = [{ artery: mask, vein: mask }, provenanceOf('tffm', 'wasm')];
  const seg = writeSeg(masks, source, provenance);
  return [seg, writeSr(measureVessels({ masks, landmarks: {} }), source, seg, provenance)].map(({ bytes }) => bytes);
}

describeWith(program('dciodvfy', 'dicom3tools'))('what we derive from an odd header', () => {
  const errorsOf = (source: Source) => derive(source).flatMap((bytes) => dciodvfyErrors(saved(bytes)));
  const withHeader = async (header: object): Promise<Source> => {
    const source = await read(dicomOf({ width: 8, height: 8, data: new Uint8Array(192) }));
    return { ...source, header: { ...source.header, ...header } };
  };

  test("is valid after an anonymiser, and holds no identifier that is not the source's", async () => {
    const source = await read(fault('anonymiser.dcm'));
    expect(errorsOf(source)).toEqual([]);
    const seg = readDataset(derive(source)[0]);
    expect([seg.text('AccessionNumber'), seg.text('PatientID')]).toEqual([undefined, 'TEST536499']);
  });

  test('has old forms of date and time in the present one, and the frame of reference of its source', async () => {
    const source = await withHeader({ StudyDate: '2020.01.02', StudyTime: '09:30:00', FrameOfReferenceUID: '2.25.7' });
    expect(errorsOf(source)).toEqual([]);
    const seg = readDataset(derive(source)[0]);
    const values = ['StudyDate', 'StudyTime', 'FrameOfReferenceUID'].map((keyword) => seg.text(keyword));
    expect(values).toEqual(['20200102', '093000', '2.25.7']);
  });

  test('is valid whatever the texts hold', async () => {
    const text = fc.oneof(
      fc.string({ unit: fc.constantFrom(...'眼é aZ09^=\\\n.:-'), maxLength: 90, size: 'max' }),
      fc.constantFrom('ANONYMIZED', 'male', '00000000', '1/2/2020'),
    );
    const keywords = ['PatientName', 'PatientID', 'PatientBirthDate', 'PatientSex', 'PatientAge', 'StudyDate'];
    keywords.push('StudyTime', 'StudyID', 'AccessionNumber', 'StudyDescription', 'FrameOfReferenceUID');
    const header = fc.record(Object.fromEntries([...keywords, 'TimezoneOffsetFromUTC'].map((key) => [key, text])));
    const isValid = fc.property(header, async (odd) => expect(errorsOf(await withHeader(odd))).toEqual([]));
    await fc.assert(isValid, { seed: 1, numRuns: 25 });
  });
});

test.each(['+0545', '-0930', '+0000', undefined])('a SEG written at offset %s tells its moment', async (offset) => {
  const source = await read(dicomOf(clean, offset ? { TimezoneOffsetFromUTC: offset } : {}));
  const before = Date.now();
  const [seg] = derive(source);
  const { createdAt } = (await readSeg(seg, source))!;
  expect(createdAt).toBeGreaterThanOrEqual(before);
  expect(createdAt).toBeLessThanOrEqual(Date.now());
  expect(readDataset(seg).text('TimezoneOffsetFromUTC')).toBe(offset ?? dicomMoment(Date.now()).offset);
});
