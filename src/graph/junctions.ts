import { distance, norm, type Point } from '../image/image.ts';
import { median } from '../statistics.ts';
import type { VesselGraph, VesselSegment } from './vessel-graph.ts';

/** A segment as seen from one of its two nodes. */
export interface Arm {
  segment: number;
  /** Whether the segment's first point is the one at the node. */
  isStart: boolean;
  /** The first point clear of the node, and how many points lie before it. */
  anchor: Point;
  inset: number;
  /** A unit vector away from the node. */
  direction: Point;
  width: number;
}

/** Where vessels meet. Thinning draws a slanted crossing as two forks and a link: here they are one junction. */
export interface Junction extends Point {
  arms: Arm[];
  /** The segments inside it. */
  links: number[];
}

/** In sums of the two forks' radii: enough for vessels that cross at 35°. */
const LONGEST_LINK = 2.5;

export function findJunctions(graph: VesselGraph): Junction[] {
  const { nodes, segments } = graph;
  const isFork = (node: number): boolean => nodes[node].segments.length === 3;
  const armsAt = (node: number): Arm[] =>
    nodes[node].segments.map((segment, i, all) =>
      armOf(graph, segment, segments[segment].from === node && all.indexOf(segment) === i),
    );

  const candidates = segments.flatMap<Junction & { misfit: number }>(({ from, to, length }, link) => {
    if (from === to || !isFork(from) || !isFork(to)) return [];
    if (length > LONGEST_LINK * (nodes[from].radius + nodes[to].radius) + 2) return [];
    const [a, b, c, d] = [from, to].flatMap(armsAt).filter(({ segment }) => segment !== link);
    const misfit = Math.min(Math.max(bend(a, c), bend(b, d)), Math.max(bend(a, d), bend(b, c)));
    const [x, y] = [(nodes[from].x + nodes[to].x) / 2, (nodes[from].y + nodes[to].y) / 2];
    return [{ x, y, arms: [a, b, c, d], links: [link], misfit }];
  });

  const junctions: Junction[] = [];
  const taken = new Set<number>();
  for (const { x, y, arms, links } of candidates.sort((a, b) => a.misfit - b.misfit)) {
    const { from, to } = segments[links[0]];
    if (taken.has(from) || taken.has(to)) continue;
    taken.add(from).add(to);
    junctions.push({ x, y, arms, links });
  }
  nodes.forEach(({ x, y, segments: around }, node) => {
    if (around.length > 2 && !taken.has(node)) junctions.push({ x, y, arms: armsAt(node), links: [] });
  });
  return junctions;
}

export function armOf({ nodes, segments }: VesselGraph, segment: number, isStart: boolean): Arm {
  const { x, y, widths, from, to } = segments[segment];
  const node = nodes[isStart ? from : to];
  const last = x.length - 1;
  const at = (steps: number): number => (isStart ? steps : last - steps);
  // Inside a junction the centreline bends towards the other vessels.
  const inset = node.segments.length > 2 ? Math.min(last >> 1, Math.round(node.radius + 1)) : 0;
  const [near, far] = [at(inset), at(Math.min(last, inset + Math.round(4 * node.radius + 4)))];
  const anchor = { x: x[near], y: y[near] };
  return {
    segment,
    isStart,
    anchor,
    inset,
    direction: directionFrom(anchor, { x: x[far], y: y[far] }),
    width: median(widths.subarray(Math.min(near, far), Math.max(near, far) + 1)),
  };
}

/** A unit vector, or zero between equal points. */
export function directionFrom(a: Point, b: Point): Point {
  const length = distance(a, b) || 1;
  return { x: (b.x - a.x) / length, y: (b.y - a.y) / length };
}

/** The turn, in radians, of a vessel that comes in by one arm and leaves by the other. */
export function bend({ direction: a }: Arm, { direction: b }: Arm): number {
  return Math.acos(Math.max(-1, Math.min(1, -a.x * b.x - a.y * b.y)));
}

/** How unlike one vessel two arms are: 0 when straight on and equally wide, 1 for a turn of a radian. */
export function mismatch(a: Arm, b: Arm): number {
  return norm(bend(a, b), Math.log((a.width + 1) / (b.width + 1)));
}

/** The arms paired into vessels that pass through, best first. A crossing has two pairs, a fork one. */
export function throughPairs({ arms }: Junction): [Arm, Arm][] {
  const pairs = arms.flatMap((a, i) => arms.slice(i + 1).map<[Arm, Arm]>((b) => [a, b]));
  const chosen: [Arm, Arm][] = [];
  for (const pair of pairs.sort((p, q) => mismatch(...p) - mismatch(...q))) {
    const isFree = !chosen.flat().some((arm) => pair.includes(arm));
    if (isFree && bend(...pair) < (chosen.length === 0 ? Math.PI / 2 : Math.PI / 4)) chosen.push(pair);
  }
  return chosen;
}

/** A segment's points from `first` to `last`, both included. */
export function pointsOf({ x, y }: VesselSegment, first = 0, last = x.length - 1): Point[] {
  return Array.from({ length: last - first + 1 }, (_, i) => ({ x: x[first + i], y: y[first + i] }));
}
