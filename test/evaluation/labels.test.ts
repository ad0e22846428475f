import fc from 'fast-check';
import { mapClasses } from '../../src/classes';
import { labelsFromMasks, masksFromLabels } from '../../src/evaluation/labels';
import { resizeMask } from '../../src/evaluation/score';
import { differenceOf, summarise } from '../../src/evaluation/summary';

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

test('labels survive being read and written', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(BLACK, RED, GREEN, BLUE, WHITE), { minLength: 1, maxLength: 40 }),
      (colours) => {
        expect(labelsFromMasks(masksFromLabels(row(...colours)))).toEqual(row(...colours));
      },
    ),
    { seed: 1 },
  );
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
