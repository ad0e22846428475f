import { lengthOf } from '../image/geometry.ts';
import { distance, norm, type Point } from '../image/image.ts';

export interface CurvePoint extends Point {
  /** The unit tangent. */
  dx: number;
  dy: number;
  /** Signed, per pixel. */
  curvature: number;
}

/** In points of the line. */
const SIGMA = 3.5;
const REACH = Math.ceil(2.5 * SIGMA);
const BELL = Float64Array.from({ length: 2 * REACH + 1 }, (_, i) => Math.exp(-((i - REACH) ** 2) / (2 * SIGMA ** 2)));

/** Points an equal distance apart, near the given step, between two distances along a line. At least three. */
export function evenlySpaced(line: Point[], step: number, from = 0, to = lengthOf(line)): Point[] {
  const count = Math.max(2, Math.round((to - from) / step));
  const points: Point[] = [];
  let [edge, walked, length] = [1, 0, distance(line[0], line[1])];
  for (let i = 0; i <= count; i++) {
    const target = from + ((to - from) * i) / count;
    while (walked + length < target && edge < line.length - 1) {
      walked += length;
      length = distance(line[edge], line[++edge]);
    }
    const share = length > 0 ? (target - walked) / length : 0;
    const a = line[edge - 1];
    points.push({ x: a.x + (line[edge].x - a.x) * share, y: a.y + (line[edge].y - a.y) * share });
  }
  return points;
}

/**
 * Smooths evenly spaced points by fitting a parabola around each.
 * A plain Gaussian would cut every bend short, and straighten both ends.
 */
export function fitCurve(line: Point[]): CurvePoint[] {
  return line.map((_, i) => {
    const kernel = kernelFor(Math.min(REACH, i), Math.min(REACH, line.length - 1 - i));
    let x = 0;
    let y = 0;
    let dx = 0;
    let dy = 0;
    let ddx = 0;
    let ddy = 0;
    for (let k = 0, at = Math.max(0, i - REACH); k < kernel.length; k += 3, at++) {
      const point = line[at];
      x += kernel[k] * point.x;
      y += kernel[k] * point.y;
      dx += kernel[k + 1] * point.x;
      dy += kernel[k + 1] * point.y;
      ddx += kernel[k + 2] * point.x;
      ddy += kernel[k + 2] * point.y;
    }
    const speed = norm(dx, dy);
    if (speed < 1e-6) return { x, y, dx: 1, dy: 0, curvature: 0 };
    return { x, y, dx: dx / speed, dy: dy / speed, curvature: (dx * ddy - dy * ddx) / (speed * speed * speed) };
  });
}

const kernels: Float64Array[] = [];

/** For each neighbour in turn, its weight in the fitted value, slope and second derivative. */
function kernelFor(before: number, after: number): Float64Array {
  return (kernels[before * (REACH + 1) + after] ??= solveKernel(before, after));
}

function solveKernel(before: number, after: number): Float64Array {
  const offsets = Array.from({ length: before + after + 1 }, (_, i) => i - before);
  const [m0, m1, m2, m3, m4] = [0, 1, 2, 3, 4].map((power) =>
    offsets.reduce((total, t) => total + BELL[t + REACH] * t ** power, 0),
  );
  const cofactors = [
    [m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2],
    [m2 * m3 - m1 * m4, m0 * m4 - m2 * m2, m1 * m2 - m0 * m3],
    [m1 * m3 - m2 * m2, m1 * m2 - m0 * m3, m0 * m2 - m1 * m1],
  ];
  const determinant = m0 * cofactors[0][0] + m1 * cofactors[0][1] + m2 * cofactors[0][2];
  return Float64Array.from(
    offsets.flatMap((t) =>
      cofactors.map(
        ([a, b, c], order) => (Math.max(1, order) * BELL[t + REACH] * (a + b * t + c * t * t)) / determinant,
      ),
    ),
  );
}
