import type { Point } from '../../src/image/image.ts';
import { knudtson } from '../../src/measure/equivalents.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import {
  ARTERY_WIDTHS,
  curve,
  DISC_RADIUS,
  drawEye,
  drawVessel,
  LINE,
  pick,
  polar,
  ROTATIONS,
  SEMICIRCLE,
  SINE,
  SIZES,
  spokes,
  straight,
  valuesOf,
  VEIN_WIDTHS,
  type Stroke,
} from './support/shapes.ts';

const errorOf = (value: number, truth: number): number => Math.abs(value / truth - 1);
const worstError = (values: number[], truth: number): number =>
  Math.max(...values.map((value) => errorOf(value, truth)));
const spreadOf = (values: number[]): number => Math.max(...values) / Math.min(...values) - 1;

describe.each(SIZES)('at seven rotations, %f times the size', (size) => {
  test('CRAE and CRVE are within 1.4%, and spread by under 1%', () => {
    const found = ROTATIONS.map((degrees) => valuesOf(drawEye(degrees, size), 'crae_px', 'crve_px'));
    [15.1527, 22.316].forEach((truth, i) => {
      const values = found.map((pair) => pair[i]);
      expect(worstError(values, truth * size)).toBeLessThan(0.014);
      expect(spreadOf(values)).toBeLessThan(0.01);
    });
  });

  test.each<[string, Point[], number]>([
    ['line', LINE, 1],
    ['sine', SINE, 1.3207],
    ['semicircle', SEMICIRCLE.map(({ x, y }) => ({ x: 2 * x, y: 2 * y })), Math.PI / 2],
  ])('the arc over chord of a %s is within 0.5%%, and spreads by under 1%%', (_, line, truth) => {
    const values = ROTATIONS.map((degrees) => valuesOf(drawVessel(line, degrees, size), 'artery_tortuosity')[0]);
    expect(worstError(values, truth)).toBeLessThan(0.005);
    expect(spreadOf(values)).toBeLessThan(0.01);
  });
});

describe('other tortuosities', () => {
  const ids = ['artery_curvature_per_px', 'artery_squared_curvature_per_px2', 'artery_tortuosity_density_per_px'];

  test.each([0, 22.5, 45])('of a sine at %f°', (degrees) => {
    const [curvature, squared, density, inflections] = valuesOf(
      drawVessel(SINE, degrees, 2.5),
      ...ids,
      'artery_inflections',
    );
    expect(errorOf(curvature, 0.02722 / 2.5)).toBeLessThan(0.05);
    expect(errorOf(squared, 0.001346 / 2.5 ** 2)).toBeLessThan(0.03);
    expect(errorOf(density, 0.003642 / 2.5)).toBeLessThan(0.01);
    expect(inflections).toBe(3);
  });

  test.each([0, 22.5, 45])('of a semicircle at %f°', (degrees) => {
    const [curvature, squared, density] = valuesOf(drawVessel(SEMICIRCLE, degrees, 2.5), ...ids);
    expect(errorOf(curvature, 0.02 / 2.5)).toBeLessThan(0.04);
    expect(errorOf(squared, 0.0004 / 2.5 ** 2)).toBeLessThan(0.08);
    expect(density).toBe(0);
  });
});

test.each(['round', 'square'] as const)('a wide vessel with %s ends has its drawn length at every rotation', (ends) => {
  const lengths = ROTATIONS.map((degrees) => valuesOf(drawVessel(LINE, degrees, 2.5, ends), 'artery_length_px')[0]);
  expect(worstError(lengths, 500)).toBeLessThan(0.005);
});

test('a stretch that doubles back is left out of the mean, and that is said', () => {
  const hairpin = { line: curve(60, (t) => polar(270 * t, 30, { x: 0, y: 200 })), width: 6 };
  const tortuosity = pick(measureVessels(drawEye(7, 1, [...spokes([8], 0, 0), hairpin], [])), 'artery_tortuosity');
  expect(tortuosity).toMatchObject({
    value: expect.closeTo(1, 2),
    flag: expect.stringMatching(/^4\d% .* doubles back/),
  });
});

test('a band of five rows is 5 px wide, where twice the distance transform gives 6', () => {
  expect(valuesOf(drawVessel(LINE, 0, 1), 'artery_width_px')[0]).toBeCloseTo(5, 1);
});

describe('the vessels of zone B', () => {
  const at = (degrees: number, radii: number): Point => polar(degrees, radii * DISC_RADIUS);
  const others = spokes(ARTERY_WIDTHS.slice(1), 60);
  const widthsOf = (first: Stroke[], veins = spokes(VEIN_WIDTHS, 30)): number[] =>
    pick(measureVessels(drawEye(7, 1, [...first, ...others], veins)), 'crae_px').evidence.lines.map(({ width }) =>
      Math.round(width!),
    );
  const forkAt = (radii: number): Stroke[] => [
    straight(at(0, 1), at(0, radii), 13),
    ...[-25, 25].map((degrees) => straight(at(0, radii), polar(degrees, 1.3 * DISC_RADIUS, at(0, radii)), 11)),
  ];

  test('count a trunk, and not its branches', () => {
    expect(widthsOf(forkAt(2.5))).toEqual([13, 10, 9, 8, 7, 6]);
  });

  test('count the branches of a trunk that divides as it enters', () => {
    expect(widthsOf(forkAt(1.9))).toEqual([11, 11, 10, 9, 8, 7]);
  });

  test.each([2.2, 2.4, 2.6])('count a vessel with a gap at %f radii once', (radii) => {
    const broken = [straight(at(0, 1), at(0, radii - 0.15), 11), straight(at(0, radii + 0.15), at(0, 4), 11)];
    expect(widthsOf(broken)).toEqual(ARTERY_WIDTHS);
  });

  test('do not take a twig for the trunk that it leaves', () => {
    expect(widthsOf([straight(at(0, 1), at(0, 2.65), 11), straight(at(0, 2.35), at(30, 3), 3)])).toEqual(ARTERY_WIDTHS);
  });

  test('ignore a blot, and a crossing', () => {
    const blot = straight(at(15, 2.3), at(15, 2.5), 20);
    const crossing = straight(at(-12, 2), at(12, 3), 12);
    expect(widthsOf([straight(at(0, 1), at(0, 4), 11), blot], [crossing])).toEqual(ARTERY_WIDTHS);
  });

  test('are flagged when five, and refused when three', () => {
    const [five, three] = [5, 3].map((count) =>
      measureVessels(drawEye(7, 1, spokes(ARTERY_WIDTHS.slice(0, count), 0))),
    );
    expect(errorOf(pick(five, 'crae_px').value!, knudtson(ARTERY_WIDTHS.slice(0, 5), 'artery'))).toBeLessThan(0.014);
    expect(pick(five, 'avr').flag).toBe('From 5 arteries, not 6.');
    expect(pick(three, 'avr')).toMatchObject({ value: undefined, reason: expect.stringContaining('Too few arteries') });
  });
});

test.each(ROTATIONS)('branches along (3, 4) and (3, −4) part by 106.26°, at %f°', (degrees) => {
  const fork = { x: 150, y: 0 };
  const arms = [4, -4].map((y) => straight(fork, { x: fork.x + 60, y: 20 * y }, 6));
  const eye = drawEye(degrees, 1.5, [straight({ x: 30, y: 0 }, fork, 8), ...arms], []);
  const [angle, count, ends, starts] = valuesOf(
    eye,
    'artery_bifurcation_angle_deg',
    'artery_bifurcations',
    'artery_end_points',
    'artery_start_points',
  );
  expect(Math.abs(angle - 106.26)).toBeLessThan(2);
  expect([count, ends, starts]).toEqual([1, 2, 1]);
});

test('arcades at ±60° make 120°, whatever lesser vessels lie between', () => {
  const rays = [
    [60, 9],
    [-60, 9],
    [20, 5],
    [-25, 5],
    [170, 12],
  ].map(([degrees, width]) => ({
    line: curve(12, (t) => polar(degrees, 60 + 220 * t)),
    width,
  }));
  const { masks, landmarks } = drawEye(15, 1, rays, []);
  const input = { masks, landmarks: { ...landmarks, fovea: polar(15, 290, landmarks.disc) } };
  expect(valuesOf(input, 'artery_arcade_angle_deg')[0]).toBeCloseTo(120, 0);
});
