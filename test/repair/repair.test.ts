import * as fc from 'fast-check';
import { copyMasks } from '../../src/image/classes.ts';
import { applyEdit, invertEdit } from '../../src/image/edit.ts';
import { distance } from '../../src/image/image.ts';
import { masksOf } from '../../src/inference/prediction.ts';
import { propagateBeliefs } from '../../src/repair/beliefs.ts';
import { repairMasks } from '../../src/repair/repair.ts';
import { anyBars, SEEDED } from '../graph/arbitraries.ts';
import { cross, place, UPRIGHT, Y, type Bar } from '../graph/shapes.ts';
import { areEqual, classesAt, countPieces, predictionOf, type Scene } from './scene.ts';

function repaired(scene: Scene, pose = UPRIGHT, boldness = 1): ReturnType<typeof repairMasks> {
  const prediction = predictionOf(scene, pose, boldness);
  return repairMasks(prediction, masksOf(prediction), { ...place(-55, 0, pose), radius: 6 * pose.scale });
}

const BROKEN: Bar[] = [
  [-50, 0, -8, 0, 3],
  [8, 0, 50, 0, 3],
];
const BEND: Bar[] = [
  [-8, 0, 0, 5, 3],
  [0, 5, 8, 0, 3],
];

/** Large enough to be read in blocks of 3 pixels. */
const LARGE = { degrees: 30, scale: 4 };

describe.each([UPRIGHT, { degrees: 30, scale: 1 }, { degrees: 115, scale: 2 }, LARGE])(
  'at $degrees° and scale $scale',
  (pose) => {
    test('a sound tree is left alone', () => {
      expect(repaired({ arteries: Y }, pose)).toMatchObject({ repairs: [], doubts: [] });
    });

    test('a gap is bridged along the faint vessel, not straight across', () => {
      const { masks, repairs } = repaired({ arteries: BROKEN, faint: BEND }, pose);
      expect(repairs).toMatchObject([{ kind: 'bridge', vesselClass: 'artery' }]);
      expect(distance(repairs[0].place, place(0, 4, pose))).toBeLessThan(3 * pose.scale);
      expect(countPieces(masks.artery)).toBe(1);
      expect(classesAt(masks, 0, 0, pose)).toBe('');
    });

    test('a gap with nothing in it stays open, and the vessel beyond is doubted', () => {
      const { repairs, doubts } = repaired({ arteries: BROKEN }, pose);
      expect(repairs).toEqual([]);
      expect(doubts).toMatchObject([{ reason: expect.stringContaining('neither the disc nor the edge') }]);
    });

    test('an artery is carried under a vein, which stays whole', () => {
      const [artery, vein] = cross(70);
      const { masks } = repaired({ arteries: [artery], veins: [vein] }, pose);
      expect([masks.artery, masks.vein].map(countPieces)).toEqual([1, 1]);
      expect([classesAt(masks, 0, 0, pose), classesAt(masks, 30, 0, pose)]).toEqual(['artery vein', 'artery']);
    });

    test.each(['unsureVeins', 'both'])('a stretch of %s in an artery becomes artery', (kind) => {
      const { masks, repairs } = repaired({ arteries: Y, [kind]: [[-30, 0, -15, 0, 5]] }, pose);
      expect([masks.artery, masks.vein].map(countPieces)).toEqual([1, 0]);
      expect(repairs[0]).toMatchObject({ kind: 'class change', vesselClass: 'artery' });
      expect(distance(repairs[0].place, place(-22, 0, pose))).toBeLessThan(5 * pose.scale);
    });

    test('the class is carried through a fork, unless the network is sure', () => {
      const branch: Bar[] = [[4, 3, 40, 30, 4]];
      expect(classesAt(repaired({ arteries: Y, unsureVeins: branch }, pose).masks, 32, 24, pose)).toBe('artery');
      expect(classesAt(repaired({ arteries: Y, veins: branch }, pose).masks, 32, 24, pose)).toBe('vein');
    });

    test('a vein stays a vein beyond a crossing', () => {
      const { masks } = repaired(
        { arteries: [[-50, 0, 50, 0, 5]], veins: [[0, -50, 0, 0, 4]], unsureArteries: [[0, 5, 0, 50, 4]] },
        pose,
      );
      expect(classesAt(masks, 0, 30, pose)).toBe('vein');
      expect([masks.artery, masks.vein].map(countPieces)).toEqual([1, 1]);
    });

    test('an artery and a vein side by side keep their classes', () => {
      const { masks } = repaired({ arteries: [[-50, -2, 50, -2, 4]], veins: [[-50, 2, 50, 2, 5]] }, pose);
      expect([classesAt(masks, 10, -2.5, pose), classesAt(masks, 10, 2, pose)]).toEqual(['artery', 'vein']);
    });

    test('a speck is dropped', () => {
      const { masks, repairs } = repaired({ arteries: [...Y, [-20, 40, -14, 40, 2]] }, pose);
      expect(repairs).toMatchObject([{ kind: 'speck' }]);
      expect(countPieces(masks.artery)).toBe(1);
    });
  },
);

test.each([0, 1, 2])('a gap narrower than a block is found and closed, at offset %i', (offset) => {
  const prediction = predictionOf({ arteries: [[-50, 0, 50, 0, 3]] }, { degrees: 0, scale: 4 });
  const plain = masksOf(prediction);
  const { width, data } = plain.artery!;
  for (let at = width / 2 + offset; at < data.length; at += width) data[at] = 0;
  expect([plain, repairMasks(prediction, plain).masks].map(({ artery }) => countPieces(artery))).toEqual([2, 1]);
});

test('the largest fragment is joined to a smaller tree from the disc', () => {
  const { masks } = repaired({ arteries: [BROKEN[0], [8, 0, 50, 0, 5]], faint: BEND });
  expect(countPieces(masks.artery)).toBe(1);
});

test('a short vessel is kept when it enters from the edge', () => {
  const { masks } = repaired({ arteries: [...Y, [-20, 64, -20, 51, 3], [-20, -45, -20, -33, 3]] });
  expect([classesAt(masks, -20, 55), classesAt(masks, -20, -35)]).toEqual(['artery', '']);
});

test('timid and bold weights get the same repairs', () => {
  const scene: Scene = { arteries: BROKEN, faint: BEND, unsureVeins: [[20, 0, 30, 0, 3]] };
  const [timid, bold] = [0.25, 4].map((boldness) => repaired(scene, UPRIGHT, boldness));
  expect(timid.repairs.map(({ kind }) => kind)).toEqual(['class change', 'bridge']);
  expect(bold.repairs).toEqual(timid.repairs);
});

test('a red-free photograph is bridged, without a disc', () => {
  const prediction = { ...predictionOf({ arteries: BROKEN, faint: BEND }), hasClasses: false };
  const { masks } = repairMasks(prediction, masksOf(prediction));
  expect(Object.keys(masks)).toEqual(['vessel']);
  expect(countPieces(masks.vessel)).toBe(1);
});

test('on any scene, repairs can be applied and taken back in any order, and stay in the field', async () => {
  const anyScene = fc.record({ faint: anyBars, arteries: anyBars, veins: anyBars, unsureVeins: anyBars });
  await fc.assert(
    fc.property(anyScene, fc.nat(), (scene, shift) => {
      const prediction = predictionOf(scene);
      prediction.field.left.forEach((_, y) => (prediction.field.left[y] = y >> 2));
      const plain = masksOf(prediction);
      const masks = copyMasks(plain);
      const { repairs, doubts } = repairMasks(prediction, masks);
      expect(areEqual(masks, plain)).toBe(true);

      const undos = repairs.toReversed().map(({ edit }) => invertEdit(applyEdit(masks, edit)));
      expect(areEqual(masks, repairMasks(prediction, plain).masks)).toBe(true);
      const outside = Object.values(masks).some(({ data }) => data.some((set, at) => set && at % 128 < at >> 9));
      expect(outside).toBe(false);
      undos.forEach((_, i) => applyEdit(masks, undos[(i + shift) % undos.length]));
      expect(areEqual(masks, plain)).toBe(true);

      expect(repairs.every(({ confidence, line }) => confidence >= 0 && confidence <= 1 && line.length > 0)).toBe(true);
      expect(doubts.every(({ weight }, i) => i === 0 || weight <= doubts[i - 1].weight)).toBe(true);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

test('beliefs on a chain are those that trying every labelling gives', async () => {
  const anyLeanings = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 2, maxLength: 7 });
  await fc.assert(
    fc.property(anyLeanings, fc.nat(9), (leanings, change) => {
      const factors = leanings
        .slice(1)
        .map((_, i) => ({ variables: [i, i + 1], costs: Float32Array.of(0, change, change, 0) }));
      const labellings = Array.from({ length: 1 << leanings.length }, (_, bits) =>
        leanings.map((_, i) => (bits >> i) & 1),
      );
      const costOf = (labels: number[]): number =>
        labels.reduce(
          (cost, label, i) => cost - label * leanings[i] + (i > 0 && label !== labels[i - 1] ? change : 0),
          0,
        );
      const best = (i: number, label: number): number =>
        Math.min(...labellings.filter((labels) => labels[i] === label).map(costOf));
      propagateBeliefs(leanings, factors).forEach((belief, i) => expect(belief).toBeCloseTo(best(i, 0) - best(i, 1)));
    }),
    SEEDED,
  );
});
