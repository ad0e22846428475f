import * as fc from 'fast-check';
import { labelsFromMasks, masksFromLabels } from '../../src/evaluation/labels.ts';
import { resizeMask, scoreMasks } from '../../src/evaluation/score.ts';
import { differenceOf, summarise } from '../../src/evaluation/summary.ts';
import { mapClasses } from '../../src/image/classes.ts';

const row = (...colours: number[][]) => ({ width: colours.length, height: 1, data: new Uint8Array(colours.flat()) });
const read = (...colours: number[][]) => mapClasses(masksFromLabels(row(...colours)), ({ data }) => data.join(''));
const [BLACK, RED, GREEN, BLUE, WHITE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];

test('colours name the classes', () => {
  expect(read(BLACK, RED, BLUE, GREEN, [255, 0, 255], WHITE)).toEqual({
    artery: '010110',
    vein: '001110',
    vessel: '000001',
  });
});

test.each([255, 128, 1])('black and grey %i has no classes', (grey) => {
  expect(read(BLACK, [grey, grey, grey])).toEqual({ vessel: '01' });
});

test('an empty picture has empty classes, so that it scores 0 rather than dropping out', () => {
  expect(read(BLACK, BLACK)).toEqual({ artery: '00', vein: '00' });
});

test('labels survive being read and written', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(BLACK, RED, GREEN, BLUE, WHITE), { minLength: 1, maxLength: 40 }),
      (colours) => {
        expect(labelsFromMasks(masksFromLabels(row(...colours)))).toEqual(row(...colours));
      },
    ),
    { seed: 1 },
  );
});

describe('a whole picture', () => {
  /** Stripes of the other colours, on a background. */
  const picture = (background: number[], ...stripes: number[][]) => {
    const colours = Array.from({ length: 1600 }, (_, i) => stripes[Math.floor(i / 40) - 5] ?? background);
    return { ...row(...colours), width: 40, height: 40 };
  };

  test('on white reads as on black', () => {
    expect(masksFromLabels(picture(WHITE, BLACK))).toEqual(masksFromLabels(picture(BLACK, WHITE)));
    expect(masksFromLabels(picture(WHITE, RED, BLUE, GREEN))).toEqual(
      masksFromLabels(picture(BLACK, RED, BLUE, GREEN)),
    );
  });

  test('of numbers reads as in colour, once they are explained', () => {
    const numbers = picture(BLACK, [1, 1, 1], [2, 2, 2], [3, 3, 3]);
    const values = { artery: 1, vein: 2, both: 3 };
    expect(() => masksFromLabels(numbers, { artery: 1, vein: 2 })).toThrow('numbers 1, 2, 3');
    expect(masksFromLabels(numbers, values)).toEqual(masksFromLabels(picture(BLACK, RED, BLUE, GREEN), values));
  });

  test.each([
    ['green veins', picture(BLACK, RED, GREEN), 'no known meaning'],
    ['cyan veins', picture(BLACK, [255, 0, 255], [0, 255, 255]), 'no known meaning'],
    ['a white surround', picture(WHITE, ...Array(30).fill(BLACK)), 'black and a white background'],
  ])('with %s is refused', (_, labels, cause) => {
    expect(() => masksFromLabels(labels)).toThrow(cause);
  });
});

test('a tree stays one piece where the reference does not know its class', () => {
  const masks = masksFromLabels(row(RED, RED, RED, BLACK, BLUE));
  const { artery } = scoreMasks(masks, masksFromLabels(row(RED, WHITE, BLACK, BLACK, BLUE)));
  expect(artery).toMatchObject({ components: 1, betti0_error: 0, dice: 2 / 3 });
});

test('masks of 0 and 255 score as those of 0 and 1', () => {
  const [masks, truth] = [row(RED, RED, BLACK, BLUE), row(RED, WHITE, BLUE, BLUE)].map((one) => masksFromLabels(one));
  const bright = (some: typeof masks) =>
    mapClasses(some, (mask) => ({ ...mask, data: mask.data.map((on) => 255 * on) }));
  expect(scoreMasks(bright(masks), bright(truth))).toEqual(scoreMasks(masks, truth));
});

test('resizing samples pixel centres', () => {
  const mask = { width: 6, height: 1, data: new Uint8Array([0, 1, 0, 1, 0, 1]) };
  expect([...resizeMask(mask, { width: 2, height: 1 }).data]).toEqual([1, 0]);
});

describe('summaries', () => {
  const pictures = Array.from({ length: 100 }, (_, i) => ({ combined: { dice: i / 99 } }));

  test('the bootstrap interval is near the normal one for many pictures', () => {
    const halfWidth = (1.96 * Math.sqrt(101 / 99 / 12)) / 10;
    expect(summarise(pictures).interval.combined?.dice).toEqual([
      expect.closeTo(0.5 - halfWidth, 2),
      expect.closeTo(0.5 + halfWidth, 2),
    ]);
  });

  test('pairing cancels what the pictures share', () => {
    const gains = pictures.map((picture) =>
      differenceOf({ combined: { dice: picture.combined.dice + 0.01 } }, picture),
    );
    expect(summarise(gains).interval.combined?.dice).toEqual([expect.closeTo(0.01, 9), expect.closeTo(0.01, 9)]);
  });
});
