import { direction, stretchesOf, turn } from '../image/geometry.ts';
import { distance, type Point } from '../image/image.ts';
import { isInSector, type Sector } from '../image/sector.ts';
import { measuredLength, widthOf, type Course, type Station } from './course.ts';

/** A vessel as it enters a zone, up to where it divides. */
export interface Trunk {
  stations: Station[];
  width: number;
}

/** The part of a segment inside the zone, running outwards. */
interface Span {
  stations: Station[];
  width?: number;
  isLeftOut: boolean;
  /** Its nodes, where they lie inside the zone. */
  first?: number;
  last?: number;
  /** From the disc's centre, in disc radii. */
  start: number;
  end: number;
  next: Span[];
}

// All in disc radii.
const MIN_TRUNK = 0.15;
const AMPLE_TRUNK = 0.6;
const MIN_SPAN = 0.35;
const TOUCHING = 0.15;
const MAX_GAP = 0.8;
/** What first shows beyond the middle of zone B is a branch that has lost its trunk. */
const LATEST_START = 2.5;
/** In degrees, into a gap and out of it together. */
const MAX_BEND = 70;
/** Of two stretches, the narrower has at least this share of the other's width, or they are two vessels. */
const SAME_VESSEL = 0.7;
/** A branch under this share of its sibling's width leaves the trunk as it was. */
const TWIG = 0.45;

/**
 * The vessels of a zone around the disc, widest first. Each counts once: as its trunk, or as its branches where
 * it divides too early for the trunk to be measured. One that a gap breaks in two also counts once.
 */
export function findTrunks(courses: Course[], zone: Sector, discRadius: number): Trunk[] {
  const spans = courses.flatMap((course) => piecesOf(course, zone, discRadius)).sort((a, b) => a.start - b.start);
  // Taking them from the inside out, each with one parent at most, leaves no loop to run around.
  const roots = spans.filter((span, i) => {
    const earlier = spans.slice(0, i);
    const parent =
      earlier.find(({ last }) => last !== undefined && last === span.first) ?? acrossGap(earlier, span, discRadius);
    parent?.next.push(span);
    return !parent && span.start < LATEST_START;
  });
  return roots.flatMap((root) => trunksFrom(root, discRadius)).sort((a, b) => b.width - a.width);
}

function piecesOf({ stations: all, from, to, isLeftOut }: Course, zone: Sector, discRadius: number): Span[] {
  const radii = (point: Point): number => distance(point, zone.centre) / discRadius;
  const nodeAt = (station: Station): number | undefined =>
    station === all[0] ? from : station === all[all.length - 1] ? to : undefined;
  return stretchesOf(all, (station) => isInSector(zone, station)).map((stretch) => {
    const stations = radii(stretch[0]) <= radii(stretch[stretch.length - 1]) ? stretch : stretch.toReversed();
    const [head, tail] = [stations[0], stations[stations.length - 1]];
    const [first, last, start, end] = [nodeAt(head), nodeAt(tail), radii(head), radii(tail)];
    return { stations, width: widthOf(stations), isLeftOut, first, last, start, end, next: [] };
  });
}

/** The nearest span that ends short of this one and lines up with it, as on both sides of a crossing. */
function acrossGap(earlier: Span[], after: Span, discRadius: number): Span | undefined {
  if (after.first === undefined) return undefined;
  const [head] = after.stations;
  const onward = headingOf(after.stations, discRadius);
  const gapTo = ({ stations }: Span): number => distance(stations[stations.length - 1], head);
  return earlier
    .filter((before) => {
      if (before.last === undefined || before.end > after.end || gapTo(before) > MAX_GAP * discRadius) return false;
      const backward = headingOf(before.stations.toReversed(), discRadius);
      // Ends that are cut off at a slant lie side by side, and the way between them means nothing.
      const isTouching = gapTo(before) < TOUCHING * discRadius;
      const gap = isTouching ? onward : direction(before.stations[before.stations.length - 1], head);
      const bend = 180 - Math.abs(turn(backward, gap)) + Math.abs(turn(gap, onward));
      return bend < MAX_BEND && (before.width ?? Infinity) > SAME_VESSEL * (after.width ?? 0);
    })
    .sort((a, b) => gapTo(a) - gapTo(b))[0];
}

function headingOf(stations: Station[], discRadius: number): Point {
  const ahead = stations.find((at) => distance(at, stations[0]) > 0.3 * discRadius);
  return direction(stations[0], ahead ?? stations[stations.length - 1]);
}

function trunksFrom(root: Span, discRadius: number): Trunk[] {
  if (farthestEnd(root) - root.start < MIN_SPAN) return [];
  const chain = [root];
  const stations = [...root.stations];
  while (measuredLength(stations) < AMPLE_TRUNK * discRadius) {
    const main = continuationOf(chain[chain.length - 1]);
    if (!main || isAnotherVessel(calibreOf(main), widthOf(stations))) break;
    chain.push(main);
    stations.push(...main.stations);
  }
  if (chain.some(({ isLeftOut }) => isLeftOut)) return [];
  const width = widthOf(stations);
  if (width && measuredLength(stations) >= MIN_TRUNK * discRadius) return [{ stations, width }];
  return chain[chain.length - 1].next.flatMap((branch) => trunksFrom(branch, discRadius));
}

/** A twig that points at the disc runs outwards into its own trunk, which must not count a second time. */
function isAnotherVessel(onward: number, soFar?: number): boolean {
  return soFar !== undefined && Math.min(onward, soFar) < SAME_VESSEL * Math.max(onward, soFar);
}

function continuationOf({ next }: Span): Span | undefined {
  const [main, second] = next.toSorted((a, b) => calibreOf(b) - calibreOf(a));
  return next.length < 2 || calibreOf(second) < TWIG * calibreOf(main) ? main : undefined;
}

/** A link too short to measure is as wide as the widest vessel that it feeds. */
function calibreOf({ width, next }: Span): number {
  return width ?? Math.max(0, ...next.map(calibreOf));
}

function farthestEnd({ end, next }: Span): number {
  return Math.max(end, ...next.map(farthestEnd));
}
