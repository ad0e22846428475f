import * as fc from 'fast-check';
import sharp from 'sharp';
import { pack, resampleRgb } from '../../src/image/resample-rgb.ts';
import { networkInput } from '../../src/inference/network-input.ts';
import { SEEDED } from '../graph/arbitraries.ts';
import { photographOf, SAMPLE } from '../support/photographs.ts';

const anyLevel = fc.constantFrom(0, 1, 128, 254, 255);
const anySide = fc.integer({ min: 4, max: 40 });

test('a flat channel stays flat beside the sharpest edges in the others', async () => {
  await fc.assert(
    fc.property(anySide, anySide, anyLevel, fc.nat(2), fc.integer({ min: 1, max: 5 }), (from, to, level, flat, bar) => {
      const readRow = (y: number, row: Float64Array): void =>
        row.forEach((_, x) => {
          const levels = [0, 1, 2].map((i) => (i === flat ? level : 255 * (((x / bar) ^ (y / bar) ^ i) & 1)));
          row[x] = pack(levels[0], levels[1], levels[2]);
        });
      const planes = resampleRgb(readRow, { width: from, height: 1.5 * from }, to);
      const found = planes.subarray(flat * to * to, (flat + 1) * to * to).map((value) => Math.round(255 * value));
      expect([...new Set(found)]).toEqual([level]);
      expect(planes.every((value) => value >= 0 && value <= 1)).toBe(true);
    }),
    SEEDED,
  );
});

test.each([1024, 256])("the input at %i px is within half a level of libvips' Lanczos, on average", async (side) => {
  const { image } = await photographOf(SAMPLE);
  const { width, height, data } = image;
  const spans = { left: new Int32Array(height), right: new Int32Array(height).fill(width) };
  const ours = networkInput(image, { width, height, ...spans, crop: { left: 0, top: 0, side: width } }, side);
  const theirs = await sharp(data, { raw: { width, height, channels: 3 } })
    .resize(side, side)
    .raw()
    .toBuffer();
  const gap = theirs.reduce(
    (total, level, at) => total + Math.abs(level - 255 * ours[(at % 3) * side ** 2 + Math.floor(at / 3)]),
    0,
  );
  expect(gap / theirs.length).toBeLessThan(0.5);
});
