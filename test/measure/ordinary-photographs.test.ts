import sharp from 'sharp';
import type { RgbImage, Segmenter } from '../../library/index.ts';
import {
  createSegmenter,
  measurementRow,
  measureSegmentation,
  readPhotograph,
  sharpReader,
} from '../../library/index.ts';
import type { Row } from '../../src/report/rows.ts';
import { photographOf, SAMPLE } from '../support/photographs.ts';
import { dicomOf, fault, resized, sharpOf } from '../support/variants.ts';

/** Half of it is still enough pixels for calibres. */
const SIDE = 1000;

let segmenter: Segmenter;
let image: RgbImage;
let clean: Row;

async function rowOf(bytes: Uint8Array, measureAnyway = false): Promise<Row> {
  const photograph = await readPhotograph({ name: 'file', bytes }, sharpReader);
  return measurementRow(measureSegmentation(await segmenter.segment(photograph), { measureAnyway }));
}

/** The limit is what a lossy copy of the same photograph moves them by. */
function expectNearClean(row: Row): void {
  for (const column of ['crae_um', 'crve_um', 'avr']) {
    expect([column, Math.abs(Number(row[column]) / Number(clean[column]) - 1) < 0.06]).toEqual([column, true]);
  }
}

beforeAll(async () => {
  segmenter = await createSegmenter();
  image = await resized((await photographOf(SAMPLE)).image, SIDE, SIDE);
  clean = await rowOf(dicomOf(image));
});

test('oblong pixels are made square, whichever attribute tells of them and whichever way they lie', async () => {
  const [flat, slim] = [await resized(image, SIDE, SIDE / 2), await resized(image, 667, SIDE)];
  const byRatio = await rowOf(dicomOf(flat, { PixelAspectRatio: [2, 1] }));
  expectNearClean(byRatio);
  expectNearClean(await rowOf(dicomOf(slim, { PixelAspectRatio: [2, 3] })));
  const bySpacing = await rowOf(dicomOf(flat, { PixelSpacing: [0.024, 0.012] }));
  expect(bySpacing).toMatchObject({ scale_source: 'header', avr: byRatio.avr, crae_px: byRatio.crae_px });
  expect(Number(byRatio.disc_y) * 2).toBeCloseTo(Number(clean.disc_y), -1);
});

test('an empty blue channel gives nearly the clean values', async () => {
  expectNearClean(await rowOf(dicomOf({ ...image, data: image.data.map((value, at) => (at % 3 === 2 ? 0 : value)) })));
});

test('a screenshot gives nearly the clean values', async () => {
  expectNearClean(await rowOf(fault('screenshot.jpg')));
});

test.each([
  ['an oval', () => fault('wrong-spacing.dcm')],
  ['µm across', () => dicomOf(image, { PixelSpacing: [0.003, 0.003] })],
])('a spacing that is impossible, as it gives %s, is passed over', async (reason, make) => {
  const row = await rowOf(make());
  expect(row).toMatchObject({ scale_source: 'disc', warnings: expect.stringContaining(reason) });
  expectNearClean(row);
});

test.each([
  ['too few pixels', () => sharpOf(image).resize(200).png().toBuffer()],
  ['too narrow', () => fault('disc-crop.jpg')],
])('a picture with %s gets no calibres, for that reason alone', async (reason, make) => {
  const { gradable, crae_um, quality_reasons } = await rowOf(await make());
  expect([gradable, crae_um]).toEqual([false, undefined]);
  expect(quality_reasons).toMatch(new RegExp(`^[^.]*${reason}[^.]*\\.$`));
});

test('a wide-angle picture gets no micrometres, even when measured anyway', async () => {
  // The retina goes on, out of focus, to twice its width.
  const [side, circle] = [2 * SIDE, (r: number, c: number) => `<circle cx="${c}" cy="${c}" r="${r}" fill="white"/>`];
  const cut = (size: number, r: number) => ({
    input: Buffer.from(`<svg width="${size}" height="${size}">${circle(r, size / 2)}</svg>`),
    blend: 'dest-in' as const,
  });
  const centre = await sharpOf(image)
    .ensureAlpha()
    .composite([cut(SIDE, 480)])
    .png()
    .toBuffer();
  const periphery = await sharp({ create: { width: side, height: side, channels: 4, background: 'rgb(200,80,55)' } })
    .composite([{ input: centre }, cut(side, SIDE - 8)])
    .png()
    .toBuffer();
  const row = await rowOf(periphery, true);
  expect(row).toMatchObject({ gradable: false, quality_reasons: expect.stringContaining('wide-angle') });
  expect(Object.keys(row).filter((column) => /_(um|mm2?)$/.test(column) && row[column] !== undefined)).toEqual([]);
});
