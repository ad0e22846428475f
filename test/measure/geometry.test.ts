import * as fc from 'fast-check';
import { findRuns } from '../../src/image/components.ts';
import { fitCircle } from '../../src/image/geometry.ts';
import { distance, emptyMask, pointOf, type Mask } from '../../src/image/image.ts';
import { countPixels, isInSector, zoneAround, type Sector } from '../../src/image/sector.ts';
import { toSquare } from '../../src/image/square-pixels.ts';
import { evenlySpaced, fitCurve } from '../../src/measure/curve.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import { REGIONS, sectorOf } from '../../src/measure/regions.ts';
import { chooseScale } from '../../src/measure/scale.ts';
import { sparsityOf } from '../../src/measure/sparsity.ts';
import { unionOfRuns } from '../../src/measure/union.ts';
import { quantitiesOf } from '../../src/report/rows.ts';
import { curve, draw, polar, square, straight } from './support/shapes.ts';

fc.configureGlobal({ seed: 5, numRuns: 40 });

const SIDE = 64;
const frame = (side: number) => ({ left: new Int32Array(side), right: new Int32Array(side).fill(side) });
// Sevenths keep edges off the pixel centres, where either answer would do.
const between = (low: number, high: number) => fc.integer({ min: 7 * low, max: 7 * high }).map((n) => n / 7 + 0.013);
const point = fc.record({ x: between(-10, SIDE + 10), y: between(-10, SIDE + 10) });
const disc = fc.tuple(point, between(1, 15)).map(([centre, radius]) => ({ ...centre, radius }));
const mask = fc.array(fc.tuple(point, point, between(1, 9)), { maxLength: 8 }).map((strokes) =>
  draw(
    square(SIDE),
    strokes.map(([from, to, width]) => straight(from, to, width)),
  ),
);
const pixels = Array.from({ length: SIDE * SIDE }, (_, pixel) => pointOf(pixel, SIDE));

test('zones B and C have the areas of their rings', () => {
  const [b, c] = (['zone_b', 'zone_c'] as const).map((zone) =>
    countPixels(zoneAround({ x: 600.3, y: 599.6, radius: 100 }, zone), frame(1200), 1),
  );
  expect(b / 157_080).toBeCloseTo(1, 3);
  expect(c / 659_734).toBeCloseTo(1, 3);
});

test('counting a region by rows gives what testing each pixel does', async () => {
  await fc.assert(
    fc.property(
      mask,
      disc,
      point,
      fc.constantFrom(...REGIONS),
      fc.constantFrom(1, 1.21),
      (vessels, disc, fovea, region, stretch) => {
        const scale = { ...chooseScale({ micronsPerPixel: 97 }), aspect: stretch ** 2 };
        const sector = sectorOf(region, { disc, fovea: { x: fovea.x + 0.0317, y: fovea.y + 0.0071 } }, scale) as Sector;
        const inside = pixels.filter((at, pixel) => vessels.data[pixel] && isInSector(sector, toSquare(at, stretch)));
        expect(countPixels(sector, frame(SIDE), stretch, findRuns(vessels))).toBe(inside.length);
      },
    ),
  );
});

test.each([-300, 300])('superior is up and temporal faces a fovea at x = %d', (x) => {
  const landmarks = { disc: { x: 0, y: 0, radius: 50 }, fovea: { x, y: 20 } };
  const holding = REGIONS.filter((region) =>
    isInSector(sectorOf(region, landmarks, chooseScale({}, landmarks.disc)) as Sector, { x, y: -100 }),
  );
  expect(holding).toEqual(['whole', 'superior', 'temporal', 'superotemporal', 'etdrs', 'etdrs_outer_superior']);
});

test('the union of runs is the runs of the union', async () => {
  await fc.assert(
    fc.property(mask, mask, (a, b) => {
      const both: Mask = { ...a, data: a.data.map((value, pixel) => value | b.data[pixel]) };
      expect(unionOfRuns(findRuns(a), findRuns(b))).toEqual(findRuns(both));
    }),
  );
});

test('a circle is recovered from a third of it', async () => {
  await fc.assert(
    fc.property(disc, between(0, 360), (circle, start) => {
      const found = fitCircle(curve(20, (t) => polar(start + 120 * t, circle.radius, circle)))!;
      expect(distance(found, circle) + Math.abs(found.radius - circle.radius)).toBeLessThan(1e-6);
    }),
  );
});

test('smoothing leaves an arc where it is, to its ends, and finds its curvature', async () => {
  await fc.assert(
    fc.property(point, between(30, 200), between(0, 360), (centre, radius, start) => {
      for (const at of fitCurve(
        evenlySpaced(
          curve(900, (t) => polar(start + 90 * t, radius, centre)),
          1,
        ),
      )) {
        expect(Math.abs(distance(at, centre) - radius)).toBeLessThan(0.01);
        expect(at.curvature * radius).toBeCloseTo(1, 1);
      }
    }),
    { numRuns: 10 },
  );
});

test('sparsity is the mean distance to the nearest vessel', () => {
  const line = emptyMask(square(801));
  line.data.fill(1, 400 * 801, 401 * 801);
  const { mean, largest } = sparsityOf(findRuns(line), frame(801), 1)!;
  expect(mean / 200.25).toBeCloseTo(1, 1);
  expect(largest).toBe(400);
});

test('any masks and landmarks give finite values or reasons, under distinct ids', async () => {
  await fc.assert(
    fc.property(
      mask,
      mask,
      fc.option(disc, { nil: undefined }),
      fc.option(point, { nil: undefined }),
      (artery, vein, disc, fovea) => {
        const result = measureVessels({ masks: { artery, vein }, landmarks: { disc, fovea } });
        const wrong = result.measurements.filter(({ value, reason }) =>
          reason ? value !== undefined : !Number.isFinite(value),
        );
        expect(wrong).toEqual([]);
        expect(result.vessels.flatMap(({ points }) => points).filter(({ x, y }) => !Number.isFinite(x + y))).toEqual(
          [],
        );
        const ids = quantitiesOf(result).map(({ id }) => id);
        expect(new Set(ids).size).toBe(ids.length);
      },
    ),
    { numRuns: 120 },
  );
});
