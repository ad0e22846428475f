import type { Runs } from './components.ts';
import { moved, type Circle, type Disc } from './geometry.ts';
import type { Spans } from './hull.ts';
import { distance, type Point } from './image.ts';

/** A ring in square pixels, cut by up to two lines through its centre at right angles. Every region has this shape. */
export interface Sector {
  centre: Point;
  inner: number;
  /** May be infinite. */
  outer: number;
  /** Unit vectors, each pointing into the half that is kept. */
  sides: Point[];
}

export function isInSector({ centre, inner, outer, sides }: Sector, point: Point): boolean {
  const x = point.x - centre.x;
  const y = point.y - centre.y;
  const squared = x * x + y * y;
  if (squared < inner * inner || squared >= outer * outer) return false;
  for (const side of sides) if (x * side.x + y * side.y < 0) return false;
  return true;
}

/** Whether a circle lies wholly on one side of every edge of the sector, so that its centre speaks for all of it. */
export function isClearOfEdges({ centre, inner, outer, sides }: Sector, circle: Circle): boolean {
  const { x, y, radius } = circle;
  const apart = distance(circle, centre);
  if ((inner > 0 && Math.abs(apart - inner) <= radius) || Math.abs(apart - outer) <= radius) return false;
  return sides.every((side) => Math.abs((x - centre.x) * side.x + (y - centre.y) * side.y) > radius);
}

export function areaOfSector({ inner, outer, sides }: Sector): number {
  return (Math.PI * (outer ** 2 - inner ** 2)) / 2 ** sides.length;
}

/** The number of a sector's pixels in the field of view; given runs, of those among them that are set. */
export function countPixels(sector: Sector, field: Spans, stretch: number, runs?: Runs): number {
  const { inner, outer } = sector;
  return countWithin(outer, sector, field, stretch, runs) - countWithin(inner, sector, field, stretch, runs);
}

/** Without its hole a sector is convex, so it holds one stretch of each row. */
function countWithin(radius: number, { centre, sides }: Sector, field: Spans, stretch: number, runs?: Runs): number {
  let count = 0;
  const end = Math.min(field.left.length, Math.ceil((centre.y + radius) * stretch));
  for (let row = Math.max(0, Math.floor((centre.y - radius) * stretch)); row < end; row++) {
    const y = row / stretch - centre.y;
    let high = Math.sqrt(Math.max(0, radius * radius - y * y));
    let low = -high;
    for (let i = 0; i < sides.length; i++) {
      const side = sides[i];
      if (side.x > 1e-9) low = Math.max(low, (-y * side.y) / side.x);
      else if (side.x < -1e-9) high = Math.min(high, (-y * side.y) / side.x);
      else if ((y || 1) * side.y < 0) high = -Infinity;
    }
    const from = Math.max(field.left[row], Math.ceil((centre.x + low) / stretch));
    const to = Math.min(field.right[row], Math.ceil((centre.x + high) / stretch));
    if (to <= from) continue;
    count += runs ? countInRow(runs, row, (from + row * runs.width) | 0, (to + row * runs.width) | 0) : to - from;
  }
  return count;
}

function countInRow({ rowStart, from, to }: Runs, row: number, first: number, end: number): number {
  let count = 0;
  for (let run = rowStart[row]; run < rowStart[row + 1] && from[run] < end; run++) {
    if (to[run] > first) count += Math.min(end, to[run]) - Math.max(first, from[run]);
  }
  return count;
}

/** @param far Where the edges of an unbounded sector are drawn to. */
export function outlineOf({ centre, inner, outer, sides }: Sector, far: number): Point[][] {
  const middle = Math.atan2(...sumOf(sides));
  const half = Math.PI / 2 ** sides.length;
  const at = (angle: number, radius: number): Point =>
    moved(centre, { x: Math.cos(angle), y: Math.sin(angle) }, radius);
  const steps = 96 / 2 ** sides.length;
  const arcs = [inner, outer]
    .filter((radius) => radius > 0 && radius < Infinity)
    .map((radius) => Array.from({ length: steps + 1 }, (_, i) => at(middle + half * ((2 * i) / steps - 1), radius)));
  if (sides.length === 0) return arcs;
  return [
    ...arcs,
    ...[middle - half, middle + half].map((angle) => [at(angle, inner), at(angle, outer < Infinity ? outer : far)]),
  ];
}

function sumOf(vectors: Point[]): [y: number, x: number] {
  return vectors.reduce<[number, number]>(([y, x], vector) => [y + vector.y, x + vector.x], [0, 0]);
}

/** In disc radii from the disc's centre. */
const ZONES = { zone_b: [2, 3], zone_c: [2, 5] };

export function zoneAround(disc: Disc, zone: keyof typeof ZONES): Sector {
  const [inner, outer] = ZONES[zone].map((radii) => radii * disc.radius);
  return { centre: disc, inner, outer, sides: [] };
}
