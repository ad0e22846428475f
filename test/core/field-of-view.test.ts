import * as fc from 'fast-check';
import type { Rgb } from '../../src/image/classes.ts';
import { findFieldOfView, isInField } from '../../src/image/field-of-view.ts';
import { areaOfSpans } from '../../src/image/hull.ts';
import { pointOf, type RgbImage } from '../../src/image/image.ts';
import { strokePixels } from '../../src/image/stroke.ts';
import { masksOf, prepare } from '../../src/inference/prediction.ts';
import { areaOf, photographOf, SAMPLE } from '../support/photographs.ts';

function draw(width: number, height: number, colourAt: (x: number, y: number) => Rgb): RgbImage {
  const data = new Uint8Array(width * height * 3);
  for (let i = 0; i < width * height; i++) data.set(colourAt(i % width, Math.floor(i / width)), 3 * i);
  return { width, height, data };
}

const SURROUNDS: Rgb[] = [
  [0, 0, 0],
  [12, 9, 10],
  [20, 42, 24],
  [60, 60, 90],
  [128, 128, 128],
  [255, 255, 255],
];
const RETINAS: Rgb[] = [
  [190, 90, 40],
  [255, 10, 0],
  [90, 30, 12],
];

test('finds a disc of retina on any surround, beside text, and blacks out the rest', async () => {
  const shift = fc.integer({ min: -30, max: 30 });
  const finds = fc.property(
    fc.constantFrom(...SURROUNDS),
    fc.constantFrom(...RETINAS),
    fc.integer({ min: 90, max: 130 }),
    shift,
    (surround, retina, radius, dx) => {
      const isText = (x: number, y: number): boolean => x > 3 && x < 70 && y > 3 && y < 30 && x % 5 < 2;
      const image = draw(400, 300, (x, y) =>
        Math.hypot(x - 200 - dx, y - 150) < radius ? retina : isText(x, y) ? [200, 200, 0] : surround,
      );
      const { field, rgb } = prepare(image, 64);
      expect(Math.abs(field.crop.side - 2 * radius)).toBeLessThanOrEqual(4);
      expect(Math.abs(field.crop.left + field.crop.side / 2 - 200.5 - dx)).toBeLessThanOrEqual(1);
      expect(areaOfSpans(field) / (Math.PI * radius ** 2)).toBeCloseTo(0.99, 1);
      expect([rgb[0], rgb[64 * 64], rgb[2 * 64 * 64]]).toEqual([0, 0, 0]);
    },
  );
  await fc.assert(finds, { seed: 5, numRuns: 40 });
});

test('finds the retina inside a black square on a white page', () => {
  const image = draw(500, 400, (x, y) =>
    Math.hypot(x - 250, y - 200) < 120
      ? RETINAS[0]
      : Math.max(Math.abs(x - 250), Math.abs(y - 200)) < 150
        ? [0, 0, 0]
        : [255, 255, 255],
  );
  expect(findFieldOfView(image).crop).toEqual({ left: 131, top: 81, side: 239 });
});

test('a photograph cropped inside its field is all field', async () => {
  const { image } = await photographOf(SAMPLE);
  const inner = draw(
    800,
    800,
    (x, y) => image.data.subarray(3 * ((y + 300) * 1411 + x + 300)).slice(0, 3) as unknown as Rgb,
  );
  expect(areaOfSpans(findFieldOfView(inner))).toBe(800 * 800);
});

test('the sample gets the crop that the networks were trained with', async () => {
  expect(findFieldOfView((await photographOf(SAMPLE)).image).crop).toEqual({ left: 8, top: 7, side: 1393 });
});

test.each([64, 1024])(
  'no mask leaves the field, from a network of side %i that sees vessel everywhere',
  async (side) => {
    const field = findFieldOfView((await photographOf('borders-text.dcm')).image);
    const { artery, vein } = masksOf({
      field,
      side,
      hasClasses: true,
      logits: new Float32Array(3 * side * side).fill(1),
    });
    expect(
      artery!.data.every((value, i) => !value || isInField(field, i % field.width, Math.floor(i / field.width))),
    ).toBe(true);
    expect(areaOf(vein!) / areaOfSpans(field)).toBeGreaterThan(0.999);
  },
);

test('a brush stroke covers its ends and stays in the field', async () => {
  const field = findFieldOfView((await photographOf('clean-small.dcm')).image);
  const point = fc.record({ x: fc.integer({ min: -20, max: 370 }), y: fc.integer({ min: -20, max: 340 }) });
  const stays = fc.property(point, point, fc.integer({ min: 1, max: 9 }), (from, to, radius) => {
    const pixels = strokePixels([from, to], [2 * radius, 2 * radius], field);
    expect([...pixels].map((pixel) => pointOf(pixel, field.width)).every(({ x, y }) => isInField(field, x, y))).toBe(
      true,
    );
    for (const { x, y } of [from, to])
      if (isInField(field, x, y)) expect(pixels.includes(y * field.width + x)).toBe(true);
  });
  await fc.assert(stays, { seed: 6, numRuns: 50 });
});
