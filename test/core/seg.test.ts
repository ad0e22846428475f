import * as fc from 'fast-check';
import { sharpReader } from '../../library/raster.ts';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import { writePhotograph } from '../../src/dicom/write.ts';
import { emptyMask, type Mask, type Size } from '../../src/image/image.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { readPhotograph } from '../../src/pipeline/read-photograph.ts';
import { readWithHighdicom, saved, sha256, writeWithHighdicom } from '../support/highdicom.ts';
import { areaOf, bytesOf, isSame, photographOf, SAMPLE } from '../support/photographs.ts';
import { dciodvfyErrors, describeWith, program, pythonModule } from '../support/programs.ts';

const provenance = provenanceOf('tffm', 'webgpu');

function stripes(size: Size, period: number): Mask {
  const mask = emptyMask(size);
  return { ...mask, data: mask.data.map((_, i) => Number(i % period < 2)) };
}

async function segOf(file: string, frame = 1) {
  const photograph = await photographOf(file, frame);
  const masks = { artery: stripes(photograph.image, 7), vein: stripes(photograph.image, 11) };
  return { photograph, masks, bytes: writeSeg(masks, photograph, provenance).bytes };
}

test('masks of any size come back bit for bit, empty ones too', async () => {
  const { header } = await photographOf('clean-small.dcm');
  const side = fc.integer({ min: 1, max: 23 });
  const roundTrip = fc.property(side, side, fc.array(fc.nat(3), { minLength: 1 }), async (width, height, pattern) => {
    const [artery, vein] = [0, 1].map((bit) => ({
      width,
      height,
      data: new Uint8Array(width * height).map((_, i) => (pattern[i % pattern.length] >> bit) & 1),
    }));
    const source = { header: { ...header, Rows: height, Columns: width }, frame: 1, isDicom: true };
    const backend = ([undefined, 'webgpu', 'wasm', 'native'] as const)[width % 4];
    const written = { ...provenance, backend, isRepaired: width > 10, isEdited: height > 10 };
    expect(await readSeg(writeSeg({ artery, vein }, source, written).bytes, source)).toMatchObject({
      masks: { artery, vein },
      provenance: written,
    });
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 40 });
});

test('a SEG never opens on the other eye, or on another frame', async () => {
  expect(await readSeg((await segOf('pair-left.dcm')).bytes, await photographOf('pair-right.dcm'))).toBeUndefined();
  const { bytes, photograph } = await segOf('two-frames.dcm', 2);
  expect(await readSeg(bytes, { ...photograph, frame: 1 })).toBeUndefined();
  expect(await readSeg(bytes, photograph)).toBeDefined();
});

test('a SEG that this format version stored still opens whole', async () => {
  const stored = await readSeg(bytesOf('../stored/seg-1.dcm'), await photographOf('clean-small.dcm'));
  const { masks } = await segOf('clean-small.dcm');
  expect([isSame(stored!.masks.artery!, masks.artery), isSame(stored!.masks.vein!, masks.vein)]).toEqual([true, true]);
  expect(stored!.provenance).toEqual({ algorithm: 'TFFM', version: '1.0.0', isRepaired: true, isEdited: true });
});

test('the DICOM form of a JPEG has its pixels and its identity', async () => {
  const jpeg = await photographOf(SAMPLE);
  const wrapped = await readPhotograph({ name: 'wrapped.dcm', bytes: writePhotograph(jpeg).bytes }, sharpReader);
  expect(isSame(wrapped.image, jpeg.image)).toBe(true);
  // Stored SEGs refer to this UID, so it may never change.
  expect(wrapped.header.SOPInstanceUID).toBe('2.25.67526209237660979187849279933658878111');
});

describeWith(program('dciodvfy', 'dicom3tools'))('dciodvfy', () => {
  const sources = [
    'clean',
    'op16',
    'no-spacing',
    'secondary-capture',
    'vl-photographic',
    'missing-type2',
    'name-iso2022',
    'two-frames',
  ];
  test.each([...sources.map((name) => `${name}.dcm`), SAMPLE])('finds no error in the SEG of %s', async (file) => {
    expect(dciodvfyErrors(saved((await segOf(file)).bytes))).toEqual([]);
  });

  test('finds no error in a one-frame SEG, or in the DICOM form of a JPEG', async () => {
    const { photograph, masks } = await segOf(SAMPLE);
    expect(dciodvfyErrors(saved(writeSeg({ vessel: masks.vein }, photograph, provenance).bytes))).toEqual([]);
    expect(dciodvfyErrors(saved(writePhotograph(photograph).bytes))).toEqual([]);
  });
});

describeWith(pythonModule('highdicom'))('highdicom', () => {
  test.each([
    ['name-latin1.dcm', 'Müller^Zoë'],
    ['name-utf8.dcm', 'Żółć^Łucja=王^小東'],
    ['name-iso2022.dcm', 'Yamada^Tarou=山田^太郎=やまだ^たろう'],
    ['missing-type2.dcm', ''],
  ])('reads our overlapping masks of %s, whose size is no multiple of eight', async (file, patient) => {
    const { bytes, masks, photograph } = await segOf(file);
    const { header } = photograph;
    expect((header.Rows * header.Columns) % 8).not.toBe(0);
    const common = { type: 'AUTOMATIC', algorithm: ['TFFM', provenance.version, 'repair=off'], hasColour: true };
    expect(readWithHighdicom(bytes)).toEqual({
      ...{
        patient,
        source: header.SOPInstanceUID,
        study: header.StudyInstanceUID,
        equipment: ['backend=webgpu'],
        spacing: null,
        hasFrameOfReference: false,
      },
      segments: [
        { ...common, code: '51114001', sha256: sha256(masks.artery.data) },
        { ...common, code: '29092000', sha256: sha256(masks.vein.data) },
      ],
    });
  });

  test.each(['BINARY', 'FRACTIONAL', 'LABELMAP'] as const)('writes a %s SEG that we read', async (kind) => {
    const { masks } = (await readSeg(
      bytesOf(writeWithHighdicom(kind, 'secondary-capture.dcm')),
      await photographOf('secondary-capture.dcm'),
    ))!;
    expect([
      areaOf(masks.artery!),
      areaOf(masks.vein!),
      masks.artery!.data[100 * 701 + 100],
      masks.vein!.data[199 * 701 + 154],
    ]).toEqual([600, 450, 1, 1]);
  });
});
