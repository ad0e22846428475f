import * as fc from 'fast-check';
import {
  joinPoints,
  removeFragment,
  swapVessel,
  type JoinGuide,
  type SwapOptions,
} from '../../src/edit/corrections.ts';
import { buildVesselGraph, type VesselGraph } from '../../src/graph/vessel-graph.ts';
import { copyMasks, mapClasses, type ByClass, type VesselMasks } from '../../src/image/classes.ts';
import { applyEdit, type Edit } from '../../src/image/edit.ts';
import type { Mask, Point, RgbImage } from '../../src/image/image.ts';
import { median } from '../../src/statistics.ts';
import { anyBars, SEEDED } from '../graph/arbitraries.ts';
import { cross, draw, place, POSES, UPRIGHT, Y, type Bar } from '../graph/shapes.ts';
import { classesAt, countPieces, predictionOf } from './scene.ts';

const graphsOf = (masks: VesselMasks): ByClass<VesselGraph> => mapClasses(masks, buildVesselGraph);

function edited(masks: VesselMasks, edit?: Edit): VesselMasks {
  const copy = copyMasks(masks);
  applyEdit(copy, edit!);
  return copy;
}

/** Orange, with the vessels darker in green. */
function photographOf({ width, height, data }: Mask): RgbImage {
  return {
    width,
    height,
    data: new Uint8Array(3 * data.length).map((_, at) => [200, data[Math.floor(at / 3)] ? 90 : 100, 40][at % 3]),
  };
}

describe.each(POSES.filter(({ scale, degrees }) => scale < 4 || degrees === 22))(
  'at $degrees° and scale $scale',
  (pose) => {
    const masksOf = (arteries: Bar[], veins: Bar[] = []): VesselMasks => ({
      artery: draw(arteries, pose),
      vein: draw(veins, pose),
    });
    const swapped = (masks: VesselMasks, x: number, y: number, options?: SwapOptions): VesselMasks =>
      edited(masks, swapVessel(masks, graphsOf(masks), place(x, y, pose), 3, options));
    const classes = (masks: VesselMasks, ...places: [number, number][]): string[] =>
      places.map(([x, y]) => classesAt(masks, x, y, pose));
    const disc = { ...place(-55, 0, pose), radius: 6 * pose.scale };
    const TREE: Bar[] = [
      [-50, 0, 55, 0, 6],
      [-20, 0, 10, 45, 4],
      [-5, 22, 35, 30, 3],
    ];

    test.each([90, 45])('one of two arteries that cross at %d° is swapped, and both stay whole', (degrees) => {
      const masks = swapped(masksOf(cross(degrees)), 30, 0);
      expect(classes(masks, [-30, 0], [0, 0], [30, 0])).toEqual(['vein', 'artery vein', 'vein']);
      expect([masks.artery, masks.vein].map(countPieces)).toEqual([1, 1]);
    });

    test('swapping an artery leaves the vein that it crosses', () => {
      const masks = swapped(masksOf([cross(60)[0]], [cross(60)[1]]), 30, 0);
      expect(countPieces(masks.artery)).toBe(0);
      expect(masks.vein!.data.join('')).toBe(draw(cross(60), pose).data.join(''));
    });

    test('one vessel is swapped without its trunk or its branch', () => {
      const masks = swapped(masksOf(TREE), -12, 12);
      expect(classes(masks, [-20, 0], [-12, 12], [6, 39], [25, 28])).toEqual(['artery', 'vein', 'vein', 'artery']);
    });

    test.each([disc, undefined])('all downstream is swapped, and the trunk stays whole', (disc) => {
      const masks = swapped(masksOf(TREE), -12, 12, { downstream: true, disc });
      expect(classes(masks, [-20, 0], [40, 0], [6, 39], [25, 28])).toEqual(['artery', 'artery', 'vein', 'vein']);
      expect([masks.artery, masks.vein].map(countPieces)).toEqual([1, 1]);
    });

    test('downstream goes straight through a crossing', () => {
      const masks = swapped(masksOf(cross(90)), -30, 0, { downstream: true, disc });
      expect(classes(masks, [30, 0], [0, 30], [0, -30])).toEqual(['vein', 'artery', 'artery']);
      expect([masks.artery, masks.vein].map(countPieces)).toEqual([1, 1]);
    });

    test('a fragment is removed from its own class only', () => {
      const before = masksOf([...Y, [-30, 30, -10, 30, 3]], [[-20, 20, -20, 45, 3]]);
      const masks = edited(before, removeFragment(before, graphsOf(before), place(-12, 32.5, pose), 3 * pose.scale));
      expect(classes(masks, [-28, 30], [-20, 30], [-20, 0])).toEqual(['', 'vein', 'artery']);
    });

    test.each(['network', 'photograph'])('two ends are joined along what the %s shows, at their width', (source) => {
      const ends: Bar[] = [
        [-50, 0, -15, 0, 4],
        [15, 0, 50, 0, 4],
      ];
      const faint: Bar[] = [
        [-15, 0, 0, 9, 4],
        [0, 9, 15, 0, 4],
      ];
      const guide: JoinGuide =
        source === 'network'
          ? predictionOf({ veins: ends, faint }, pose)
          : photographOf(draw([...ends, ...faint], pose));
      const before = masksOf([], ends);
      const masks = edited(
        before,
        joinPoints(before, graphsOf(before), [place(-14, 1, pose), place(14, -1, pose)], 3, guide),
      );
      expect(classes(masks, [0, 7], [0, 0])).toEqual(['vein', '']);
      const { segments } = buildVesselGraph(masks.vein!);
      expect(segments).toHaveLength(1);
      const middle = segments[0].widths.length / 2;
      expect(Math.abs(median(segments[0].widths.subarray(middle - 12, middle + 12)) / pose.scale - 4)).toBeLessThan(
        1.1,
      );
    });
  },
);

test('a click on nothing changes nothing', () => {
  const masks = { artery: draw(Y), vein: draw([]) };
  const [graphs, far] = [graphsOf(masks), place(-30, 40, UPRIGHT)];
  expect(swapVessel(masks, graphs, far, 5)).toBeUndefined();
  expect(removeFragment(masks, graphs, far, 5)).toBeUndefined();
  expect(joinPoints(masks, graphs, [far, { x: -50, y: 500 }], 5, photographOf(masks.artery))).toBeUndefined();
});

test('a vessel without a class cannot be swapped', () => {
  const masks = { vessel: draw(Y) };
  expect(swapVessel(masks, graphsOf(masks), place(-30, 0, UPRIGHT), 5)).toBeUndefined();
});

const anyClick: fc.Arbitrary<Point> = fc.record({ x: fc.nat(127), y: fc.nat(127) });

test('a swap in any tangle neither adds nor loses a vessel pixel', async () => {
  const union = ({ artery, vein }: VesselMasks): string => artery!.data.map((set, at) => set | vein!.data[at]).join('');
  await fc.assert(
    fc.property(anyBars, anyBars, anyClick, fc.boolean(), (arteries, veins, click, downstream) => {
      const masks = { artery: draw(arteries), vein: draw(veins) };
      expect(union(edited(masks, swapVessel(masks, graphsOf(masks), click, 50, { downstream }) ?? {}))).toBe(
        union(masks),
      );
    }),
    SEEDED,
  );
});

test('a vessel extended to any point stays one piece and reaches it', async () => {
  const masks = { vessel: draw([[-10, 0, 10, 0, 2]]) };
  const [graphs, guide] = [graphsOf(masks), photographOf(draw(Y))];
  await fc.assert(
    fc.property(anyClick, (click) => {
      const { vessel } = edited(masks, joinPoints(masks, graphs, [place(10, 0, UPRIGHT), click], 0, guide) ?? {});
      expect([countPieces(vessel), vessel!.data[click.y * 128 + click.x]]).toEqual([1, 1]);
    }),
    { ...SEEDED, numRuns: 30 },
  );
});
