import { sum } from '../statistics.ts';
import { distance, norm, type Point } from './image.ts';

export interface Circle extends Point {
  radius: number;
}

/** The optic disc. */
export type Disc = Circle;

export function centroid(points: Point[]): Point {
  return { x: sum(points.map(({ x }) => x)) / points.length, y: sum(points.map(({ y }) => y)) / points.length };
}

/** The unit vector from one point to another; zero if they coincide. */
export function direction(from: Point, to: Point): Point {
  const length = distance(from, to) || 1;
  return { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
}

export function moved({ x, y }: Point, along: Point, by: number): Point {
  return { x: x + along.x * by, y: y + along.y * by };
}

/** From one direction to another, in degrees from −180 to 180. */
export function turn(from: Point, to: Point): number {
  return (Math.atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y) * 180) / Math.PI;
}

export function lengthOf(line: Point[]): number {
  let length = 0;
  for (let i = 1; i < line.length; i++) length += distance(line[i - 1], line[i]);
  return length;
}

export function chordOf(line: Point[]): number {
  return distance(line[0], line[line.length - 1]);
}

/** The unbroken stretches of a line, of two points or more, that pass a test. */
export function stretchesOf<T>(line: T[], passes: (point: T) => boolean): T[][] {
  const stretches: T[][] = [];
  for (let i = 0; i < line.length; i++) {
    const first = i;
    while (i < line.length && passes(line[i])) i++;
    if (i - first > 1) stretches.push(i - first === line.length ? line : line.slice(first, i));
  }
  return stretches;
}

export function distanceToLine(point: Point, line: Point[]): number {
  let least = Infinity;
  for (let i = 1; i < line.length; i++) {
    const from = line[i - 1];
    const along = direction(from, line[i]);
    const reach = (point.x - from.x) * along.x + (point.y - from.y) * along.y;
    least = Math.min(least, distance(point, moved(from, along, Math.max(0, Math.min(distance(from, line[i]), reach)))));
  }
  return least;
}

/**
 * Kåsa's least-squares circle, which an arc is enough for. Undefined for points on a line.
 * @param inset How far the points lie inside the true outline.
 */
export function fitCircle(points: Point[], inset = 0): Circle | undefined {
  const mean = centroid(points);
  let [uu, uv, vv, uq, vq] = [0, 0, 0, 0, 0];
  for (const { x, y } of points) {
    const [u, v] = [x - mean.x, y - mean.y];
    uu += u * u;
    uv += u * v;
    vv += v * v;
    uq += (u * (u * u + v * v)) / 2;
    vq += (v * (u * u + v * v)) / 2;
  }
  const determinant = uu * vv - uv * uv;
  if (!(determinant > 1e-9)) return undefined;
  const [u, v] = [(uq * vv - vq * uv) / determinant, (vq * uu - uq * uv) / determinant];
  return { x: mean.x + u, y: mean.y + v, radius: Math.sqrt(norm(u, v) ** 2 + (uu + vv) / points.length) + inset };
}
