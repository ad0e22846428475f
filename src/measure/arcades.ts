import { direction, moved, turn, type Circle } from '../image/geometry.ts';
import { distance, type Point } from '../image/image.ts';
import { median } from '../statistics.ts';
import type { Course } from './course.ts';

export interface Arcades {
  /** In degrees, at the disc's centre. */
  angle: number;
  /** Where the two arcades cross the circle that comes nearest to that angle. */
  ends: Point[];
}

/** Shares of the distance from disc to fovea, as in VascX. */
const CIRCLES = [0.667, 0.697, 0.727, 0.757, 0.787];
const MIN_SEPARATION = 75;

/** Undefined unless most circles are crossed by two vessels far enough apart. */
export function findArcades(courses: Course[], disc: Circle, fovea: Point): Arcades | undefined {
  const radii = CIRCLES.map((share) => share * distance(disc, fovea));
  const axis = direction(disc, fovea);
  // An arcade may leave the disc leaning nasally, so the fovea's side begins at the disc's far edge.
  const nasalEdge = moved(disc, axis, -disc.radius);
  const crossings = radii.map((): Crossing[] => []);
  for (const { stations, width, isLeftOut } of courses) {
    if (isLeftOut || width === undefined) continue;
    for (let i = 1, before = distance(stations[0], disc); i < stations.length; i++) {
      const after = distance(stations[i], disc);
      for (let circle = 0; circle < radii.length; circle++) {
        if (before < radii[circle] === after < radii[circle]) continue;
        const along = (distance(stations[i - 1], stations[i]) * (radii[circle] - before)) / (after - before);
        const point = moved(stations[i - 1], direction(stations[i - 1], stations[i]), along);
        const bearing = turn(axis, direction(disc, point));
        if (Math.abs(turn(axis, direction(nasalEdge, point))) < 90) crossings[circle].push({ point, bearing, width });
      }
      before = after;
    }
  }
  const pairs = crossings.flatMap(widestPair);
  if (pairs.length < CIRCLES.length / 2) return undefined;
  const angle = median(pairs.map((pair) => pair.angle));
  const { ends } = pairs.reduce((a, b) => (Math.abs(b.angle - angle) < Math.abs(a.angle - angle) ? b : a));
  return { angle, ends };
}

interface Crossing {
  point: Point;
  bearing: number;
  width: number;
}

function widestPair(crossings: Crossing[]): Arcades[] {
  return crossings
    .flatMap((a) => crossings.filter((b) => b.bearing - a.bearing > MIN_SEPARATION).map((b) => [a, b]))
    .sort(([a, b], [c, d]) => c.width + d.width - a.width - b.width)
    .slice(0, 1)
    .map(([a, b]) => ({ angle: b.bearing - a.bearing, ends: [a.point, b.point] }));
}
