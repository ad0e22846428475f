import type { VesselGraph } from '../graph/vessel-graph.ts';
import { chordOf, direction, turn, type Circle } from '../image/geometry.ts';
import { distance, type Point } from '../image/image.ts';
import { toSquare } from '../image/square-pixels.ts';
import { stationsFrom, type Course } from './course.ts';

/** In square pixels. */
export interface Bifurcation extends Point {
  /** In degrees. Absent without a disc, where more than three vessels meet, or where a branch is too short. */
  angle?: number;
  /** The two branches, each as the two points that give its direction. */
  arms: Point[][];
}

// In disc radii.
const ARM = 0.3;
const MIN_ARM = 0.12;

/** The junctions outside the disc. */
export function findBifurcations(graph: VesselGraph, courses: Course[], stretch: number, disc?: Circle): Bifurcation[] {
  const places = graph.nodes.map((node) => toSquare(node, stretch));
  const feeders = disc ? feedersOf(graph, places, disc) : [];
  return graph.nodes.flatMap(({ segments }, node): Bifurcation[] => {
    const place = places[node];
    const kept = segments.filter((segment) => !courses[segment].isLeftOut);
    if (kept.length < 3 || (disc && distance(place, disc) < disc.radius)) return [];
    const branches = kept.filter((segment) => segment !== feeders[node]);
    if (!disc || kept.length > 3 || branches.length !== 2) return [{ ...place, arms: [] }];
    const arms = branches.flatMap((segment) => armOf(courses[segment], node, disc.radius));
    if (arms.length < 2) return [{ ...place, arms: [] }];
    const [first, second] = arms.map(([from, to]) => direction(from, to));
    return [{ ...place, arms, angle: Math.abs(turn(first, second)) }];
  });
}

/** The skeleton forks later than the vessel does, so a branch's direction is taken along the branch itself. */
function armOf(course: Course, node: number, discRadius: number): Point[][] {
  const clear = stationsFrom(course, node).filter(({ curvature }) => !Number.isNaN(curvature));
  if (clear.length < 2) return [];
  const arm = [clear[0], clear.find((at) => distance(at, clear[0]) >= ARM * discRadius) ?? clear[clear.length - 1]];
  return chordOf(arm) >= MIN_ARM * discRadius ? [arm] : [];
}

/** For each node, the segment by which the shortest way from the disc arrives. A fragment starts at its nearest node. */
function feedersOf({ nodes, segments }: VesselGraph, places: Point[], disc: Circle): (number | undefined)[] {
  const fromDisc = places.map((place) => distance(place, disc));
  const nearest = new Map<number, number>();
  nodes.forEach(({ component }, node) => {
    if (fromDisc[node] <= fromDisc[nearest.get(component) ?? node]) nearest.set(component, node);
  });
  const travelled = nodes.map(({ component }, node): number =>
    fromDisc[node] < disc.radius || nearest.get(component) === node ? 0 : Infinity,
  );
  const feeders: (number | undefined)[] = [];
  const queue = [...nodes.keys()].filter((node) => travelled[node] === 0);
  for (const node of queue) {
    for (const segment of nodes[node].segments) {
      const { from, to, length } = segments[segment];
      const next = from + to - node;
      if (travelled[node] + length >= travelled[next]) continue;
      [travelled[next], feeders[next]] = [travelled[node] + length, segment];
      queue.push(next);
    }
  }
  return feeders;
}
