import { icc, limitsOfAgreement } from '../../scripts/statistics.ts';
import { findRuns } from '../../src/image/components.ts';
import { emptyMask, type Mask } from '../../src/image/image.ts';
import { hubbard, knudtson } from '../../src/measure/equivalents.ts';
import { fractalDimensions } from '../../src/measure/fractal.ts';
import { chooseScale } from '../../src/measure/scale.ts';
import { inferSide } from '../../src/measure/side.ts';
import { square } from './support/shapes.ts';

test.each<['artery' | 'vein', number[], number]>([
  ['artery', [100, 100, 100, 100, 100, 100], 174.843],
  ['vein', [100, 100, 100, 100, 100, 100], 213.761],
  ['artery', [110, 100, 90, 80, 70, 60], 151.527],
  ['vein', [140, 120, 110, 90, 80, 70], 223.16],
  ['artery', [110, 100, 95, 90, 85, 50], 158.27],
  ['artery', [100, 100, 100, 100, 100], 165.163],
  ['artery', [100, 100, 100, 100], 154.88],
])("Knudtson's %s equivalent of %j is %f", (name, widths, expected) => {
  expect(knudtson(widths, name)).toBeCloseTo(expected, 3);
});

test("Hubbard's formulas weigh the wider branch more", () => {
  expect(hubbard([100, 50], 'artery') ** 2).toBeCloseTo(2175 + 10100 - 1100 - 10.76);
  expect(hubbard([100, 50], 'vein') ** 2).toBeCloseTo(1800 + 9100 + 450.05);
});

test.each<[string, (x: number, y: number) => boolean, number]>([
  ['a line', (_, y) => y === 200, 1],
  ['a full square', () => true, 2],
  ["Sierpinski's triangle", (x, y) => (x & y) === 0, 1.58496],
])('all three dimensions of %s', (_, isSet, expected) => {
  const mask: Mask = emptyMask(square(512));
  mask.data = mask.data.map((_, at) => Number(isSet(at % 512, at >> 9)));
  expect(Object.values(fractalDimensions(findRuns(mask))!)).toEqual(Array(3).fill(expect.closeTo(expected, 4)));
});

describe('the scale', () => {
  const disc = { x: 0, y: 0, radius: 100 };

  test("is the user's, then the header's, then the disc's, then none", () => {
    const pixelSpacing: [number, number] = [0.008, 0.008];
    expect(chooseScale({ micronsPerPixel: 7, pixelSpacing }, disc)).toMatchObject({
      source: 'user',
      micronsPerPixel: 7,
    });
    expect(chooseScale({ pixelSpacing }, disc)).toMatchObject({
      source: 'header',
      micronsPerPixel: 8,
      warning: undefined,
    });
    expect(chooseScale({}, disc)).toMatchObject({ source: 'disc', micronsPerPixel: 9 });
    expect(chooseScale({}).micronsPerPixel).toBeUndefined();
  });

  test.each([0.008, 0, -3, 500, NaN])('refuses %f µm per pixel', (micronsPerPixel) => {
    expect(() => chooseScale({ micronsPerPixel })).toThrow(/micrometres/);
  });

  test("passes over a screen's spacing, and questions one that makes the disc too large", () => {
    expect(chooseScale({ pixelSpacing: [0.2646, 0.2646] }, disc)).toMatchObject({
      source: 'disc',
      warning: expect.stringContaining('0.2646'),
    });
    expect(chooseScale({ pixelSpacing: [0.03, 0.03] }, disc).warning).toContain('6000 µm');
  });
});

test('the side follows the landmarks, and a tag that differs is flagged', () => {
  const disc = { x: 200, y: 650, radius: 99 };
  expect(inferSide({ disc, fovea: { x: 700, y: 710 } }, 'L')).toEqual({ inferred: 'L', tagged: 'L' });
  expect(inferSide({ disc, fovea: { x: -300, y: 710 } }, 'L').disagreement).toContain('as in a right eye');
  expect(inferSide({ disc, fovea: { x: 210, y: 100 } }).inferred).toBeUndefined();
  expect(inferSide({ disc }).inferred).toBeUndefined();
});

test("the agreement study's ICC gives Shrout and Fleiss's worked value", () => {
  const ratings = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
  ];
  expect(icc(ratings)).toBeCloseTo(0.29, 2);
  expect(
    limitsOfAgreement([
      [0, 1],
      [0, 2],
      [0, 3],
    ]),
  ).toEqual({ bias: 2, low: expect.closeTo(0.04), high: 3.96 });
});
