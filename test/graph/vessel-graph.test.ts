import * as fc from 'fast-check';
import { analyseConnectivity, segmentsOnLoops, type ConnectivityMetrics } from '../../src/graph/connectivity.ts';
import { findJunctions, throughPairs } from '../../src/graph/junctions.ts';
import { territoryOf } from '../../src/graph/territory.ts';
import { buildVesselGraph } from '../../src/graph/vessel-graph.ts';
import { distance, valueAt, type Mask } from '../../src/image/image.ts';
import { median, sum } from '../../src/statistics.ts';
import { anyBars, anyNoise, anyPose, SEEDED } from './arbitraries.ts';
import { cross, draw, place, POSES, ring, Y, type Bar } from './shapes.ts';

const metricsOf = (vessel: Mask): ConnectivityMetrics => analyseConnectivity({ vessel }).classes.vessel!.metrics;
const PLAIN_VESSEL = { components: 1, bifurcations: 0, looseEnds: 2, loops: 0 };

describe.each(POSES)('at $degrees° and scale $scale', (pose) => {
  const { scale } = pose;

  test('a bar has its length and width', () => {
    const { segments } = buildVesselGraph(draw([[-50, 0.2, 50, 0.2, 5]], pose));
    expect(segments).toHaveLength(1);
    expect(Math.abs(segments[0].length / scale - 100)).toBeLessThan(4);
    expect(Math.abs(median(segments[0].widths) - 5 * scale)).toBeLessThan(0.75);
  });

  test('a Y has one fork, at its centre', () => {
    const { metrics, bifurcations } = analyseConnectivity({ vessel: draw(Y, pose) }).classes.vessel!;
    expect(metrics).toMatchObject({ components: 1, bifurcations: 1, looseEnds: 3, loops: 0 });
    expect(distance(bifurcations[0], place(0, 0, pose))).toBeLessThan(3 * scale);
  });

  test.each([90, 60, 40])('an X of %d° is one junction, with two vessels through it', (degrees) => {
    const junctions = findJunctions(buildVesselGraph(draw(cross(degrees), pose)));
    expect(junctions).toHaveLength(1);
    expect(throughPairs(junctions[0])).toHaveLength(2);
  });

  test('a ring is one loop', () => {
    const mask = draw(ring(40, 4), pose);
    expect(metricsOf(mask)).toMatchObject({ components: 1, bifurcations: 0, looseEnds: 0, loops: 1 });
    expect(metricsOf(mask).length / (2 * Math.PI * 40 * scale)).toBeCloseTo(1, 1);
  });

  test('only the ring of a ring with a tail lies on a loop', () => {
    const graph = buildVesselGraph(draw([...ring(20, 4), [20, 0, 55, 0, 4]], pose));
    const lengths = [...segmentsOnLoops(graph)].map((segment) => graph.segments[segment].length / scale);
    expect(graph.segments).toHaveLength(2);
    expect(lengths).toHaveLength(1);
    expect(lengths[0]).toBeGreaterThan(110);
  });

  test('bumps in a wall make no junction', () => {
    const bumps = [-36, -21, -9, 4, 20, 33].map<Bar>((x, i) => [x, 0, x, i % 2 ? 3.5 : -3.5, 3]);
    expect(metricsOf(draw([[-50, 0, 50, 0, 6], ...bumps], pose))).toMatchObject(PLAIN_VESSEL);
  });

  test('pinholes make no loop', () => {
    const mask = draw([[-50, 0, 50, 0, 7]], pose);
    const holes = draw(
      [-30, 0, 25].map<Bar>((x, i) => [x, i - 1, x, i - 1, 1.5]),
      pose,
    );
    holes.data.forEach((hole, pixel) => (mask.data[pixel] &= 1 - hole));
    expect(metricsOf(mask)).toMatchObject(PLAIN_VESSEL);
  });

  test('a short twig is kept', () => {
    expect(
      metricsOf(
        draw(
          [
            [-50, 0, 50, 0, 6],
            [0, 0, 0, 14, 2],
          ],
          pose,
        ),
      ),
    ).toMatchObject({ bifurcations: 1, looseEnds: 3 });
  });

  test.each([90, 35])('an artery and a vein cross once at %d°', (degrees) => {
    const [artery, vein] = cross(degrees).map((bar) => draw([bar], pose));
    const { crossings } = analyseConnectivity({ artery, vein });
    expect(crossings).toHaveLength(1);
    expect(distance(crossings[0], place(0, 0, pose))).toBeLessThan(2 * scale);
  });

  test('a vessel that only changes class makes no crossing', () => {
    const [artery, vein] = [draw([[-50, 0, 5, 0, 5]], pose), draw([[-5, 0, 50, 0, 5]], pose)];
    expect(analyseConnectivity({ artery, vein }).crossings).toEqual([]);
  });
});

test('a vessel that leaves the field of view has no loose end there', () => {
  const field = { left: new Int32Array(128).fill(14), right: new Int32Array(128).fill(128) };
  expect(analyseConnectivity({ vessel: draw(Y) }, field).classes.vessel!.metrics.looseEnds).toBe(2);
});

test('an empty mask has no largest tree', () => {
  expect(metricsOf(draw([]))).toMatchObject({ components: 0, length: 0, loops: 0, largestTreeShare: undefined });
});

test('a fork of any pose stays one fork', async () => {
  await fc.assert(
    fc.property(anyPose, (pose) => {
      expect(metricsOf(draw(Y, pose))).toMatchObject({ bifurcations: 1, looseEnds: 3, loops: 0 });
    }),
    SEEDED,
  );
});

describe.each([
  ['tangles', anyBars.map((bars) => draw(bars))],
  ['noise', anyNoise],
])('on %s', (_, anyMask) => {
  const holds = (check: (mask: Mask) => void) => fc.assert(fc.property(anyMask, check), SEEDED);

  test('each segment runs between its nodes, which list it', () =>
    holds((mask) => {
      const { nodes, segments } = buildVesselGraph(mask);
      expect(sum(nodes.map((node) => node.segments.length))).toBe(2 * segments.length);
      expect(nodes.every(({ x, y }) => valueAt(mask, x, y) || valueAt(mask, x - 1, y))).toBe(true);
      segments.forEach(({ x, y, widths, from, to }, segment) => {
        expect(distance({ x: x[0], y: y[0] }, nodes[from])).toBeLessThan(1e-3);
        expect(distance({ x: x.at(-1)!, y: y.at(-1)! }, nodes[to])).toBeLessThan(1e-3);
        expect([from, to].every((node) => nodes[node].segments.includes(segment))).toBe(true);
        expect(widths.every(Number.isFinite)).toBe(true);
      });
    }));

  test('each piece of the mask is one connected piece of the graph', () =>
    holds((mask) => {
      const { nodes, segments, components } = buildVesselGraph(mask);
      components.areas.forEach((_, component) => {
        const members = [...nodes.keys()].filter((node) => nodes[node].component === component);
        expect(members.length).toBeGreaterThan(0);
        const reached = new Set([members[0]]);
        for (const node of reached)
          for (const i of nodes[node].segments) reached.add(segments[i].from).add(segments[i].to);
        expect(reached).toEqual(new Set(members));
      });
    }));

  test('no pixel has two owners, or lies outside the mask', () =>
    holds((mask) => {
      const graph = buildVesselGraph(mask);
      const { pixels } = territoryOf(mask, graph, findJunctions(graph), (segment) => segment);
      expect(new Set(pixels).size).toBe(pixels.length);
      expect(pixels.every((pixel) => mask.data[pixel])).toBe(true);
    }));
});
