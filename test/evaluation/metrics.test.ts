import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../../scripts/scratch-folder.ts';
import { nearestDistances } from '../../src/evaluation/distances.ts';
import { countMatches, findJunctions } from '../../src/evaluation/junctions.ts';
import { compareMasks, type Scores } from '../../src/evaluation/metrics.ts';
import { thin } from '../../src/graph/thin.ts';
import { findRuns } from '../../src/image/components.ts';
import { distance, emptyMask, pointOf, type Mask } from '../../src/image/image.ts';
import { describeWith, pythonModule, runPython } from '../support/programs.ts';
import monai from './monai.json' with { type: 'json' };

const AT_512 = { skeleton: 2, junction: 5 };
const SEED = { seed: 1 };

type Box = [top: number, bottom: number, left: number, right: number];

function draw(...boxes: Box[]): Mask {
  const mask = emptyMask({ width: 64, height: 64 });
  for (const [top, bottom, left, right] of boxes) {
    for (let y = top; y <= bottom; y++) mask.data.fill(1, y * 64 + left, y * 64 + right + 1);
  }
  return mask;
}

const parse = (rows: string[]): Mask => ({
  width: rows[0].length,
  height: rows.length,
  data: Uint8Array.from(rows.join(''), Number),
});

const closeTo = (scores: object, digits: number): object =>
  Object.fromEntries(Object.entries(scores).map(([metric, value]) => [metric, expect.closeTo(value, digits)]));

const LINE: Box = [32, 32, 10, 49];
const BRANCH: Box = [33, 52, 30, 30];

describe('worked values', () => {
  test.each([
    ['a gap', draw([32, 32, 10, 24], [32, 32, 35, 49]), draw(LINE), [0.8571, 0.75, 4.05, 0.8571, 1, 0.9189]],
    ['a shift', draw([33, 33, 10, 49]), draw(LINE), [0, 0, 1, 0, 0, 1]],
    ['a missed branch', draw(LINE), draw(LINE, BRANCH), [0.8, 0.6667, 17.05, 0.8, 0, 0.8235]],
  ])('%s', (_, predicted, reference, [dice, iou, hd95, cldice, betti0_error, skeleton_f1]) => {
    expect(compareMasks(predicted, reference, AT_512)).toMatchObject(
      closeTo({ dice, iou, hd95, cldice, betti0_error, skeleton_f1 }, 3),
    );
  });

  test('four touching pixels are one junction', () => {
    expect(findJunctions(thin(findRuns(draw(LINE, BRANCH))), 64)).toEqual([{ x: 30, y: 32.25 }]);
  });

  const points = (...pairs: number[][]) => pairs.map(([x, y]) => ({ x, y }));

  test('junctions match one to one', () => {
    const predicted = points([12, 10], [9, 10], [53, 54], [200, 200]);
    expect(countMatches(predicted, points([10, 10], [50, 50], [90, 90]), 5)).toBe(2);
  });

  test('the matching is the largest, not the greediest', () => {
    expect(countMatches(points([1, 0], [7, 0], [-4, 0]), points([0, 0], [5, 0], [11, 0]), 5)).toBe(3);
  });
});

describe('empty masks', () => {
  test('two of them have counts only', () => {
    const { absent, ...measured } = compareMasks(draw(), draw());
    expect(measured).toEqual({ components: 0, betti0_error: 0 });
    expect(absent?.dice).toMatch(/empty/);
  });

  test('one of them scores 0, and HD95 is a miss', () => {
    const scores = compareMasks(draw(), draw(LINE, BRANCH));
    expect(scores).toMatchObject({ dice: 0, precision: 0, cldice: 0, skeleton_f1: 0, junction_f1: 0 });
    expect(scores.hd95).toBeUndefined();
    expect(scores.absent).toEqual({ hd95: expect.stringMatching(/miss/) });
  });
});

test('nearest distances equal a search of every pair', async () => {
  const pixels = fc.uniqueArray(fc.nat(13 * 17 - 1), { maxLength: 25 }).map((list) => new Int32Array(list).sort());
  await fc.assert(
    fc.property(pixels, pixels, fc.constantFrom(0.5, 2, 3.7, Infinity), (sources, targets, limit) => {
      const expected = [...sources]
        .map((a) => Math.min(...[...targets].map((b) => distance(pointOf(a, 13), pointOf(b, 13)))))
        .map((nearest) => (nearest <= limit ? nearest : Infinity));
      expect([...nearestDistances(sources, targets, 13, limit)]).toEqual(expected);
    }),
    SEED,
  );
});

test.each(monai.cases)("overlap and HD95 equal MONAI's, case %#", ({ predicted, reference, scores }) => {
  expect(compareMasks(parse(predicted), parse(reference))).toMatchObject(closeTo(scores, 4));
});

describeWith(pythonModule('skimage'))('against scikit-image and SciPy', () => {
  const noise = fc.integer({ min: 20, max: 92 }).chain((density) => {
    const cell = fc.noBias(fc.nat(99)).map((roll) => (roll < density ? '1' : '0'));
    return fc.array(fc.string({ unit: cell, minLength: 31, maxLength: 31 }), { minLength: 24, maxLength: 24 });
  });
  let pairs: string[][][];
  let expected: { skeleton: number[]; scores: Scores }[];

  beforeAll(async () => {
    pairs = [
      ...(await fc.sample(fc.tuple(noise, noise), { ...SEED, numRuns: 150 })),
      ...monai.cases.map(({ predicted, reference }) => [predicted, reference]),
    ];
    const folder = scratchFolder();
    writeFileSync(path.join(folder, 'pairs.json'), JSON.stringify(pairs));
    expected = runPython(path.join(import.meta.dirname, 'reference.py'), path.join(folder, 'pairs.json'));
  });

  test('thinning equals skeletonize, pixel for pixel', () => {
    pairs.forEach(([mask], i) => expect([...thin(findRuns(parse(mask)))]).toEqual(expected[i].skeleton));
  });

  test('clDice, components, skeleton F1 and junctions agree', () => {
    pairs.forEach(([predicted, reference], i) =>
      expect(compareMasks(parse(predicted), parse(reference), AT_512)).toMatchObject(closeTo(expected[i].scores, 9)),
    );
  });
});
