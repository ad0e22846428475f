import { classEntries, type VesselClass, type VesselMasks } from '../classes';
import { isAtRim } from '../graph/connectivity';
import { armOf, pointsOf } from '../graph/junctions';
import { buildVesselGraph, type VesselGraph } from '../graph/vessel-graph';
import type { Point } from '../image/image';
import { isAtDisc, type Disc } from '../trees/trees';
import type { Evidence } from './evidence';

/** Where a vessel stops, and may go on. */
export interface Tip extends Point {
  /** A unit vector out of the vessel; zero when it is too short to point anywhere. */
  heading: Point;
  width: number;
}

/** A connected piece of one class. */
export interface Fragment {
  name: VesselClass;
  /** Of its centrelines, in units. */
  length: number;
  /** How strongly the network holds to its class: its length, weighted by the lean towards that class. */
  conviction: number;
  reachesDisc: boolean;
  reachesRim: boolean;
  tips: Tip[];
  /** Its longest segment. */
  line: Point[];
  component: number;
  graph: VesselGraph;
}

/** All fragments, by class and then by component. */
export function findFragments(masks: VesselMasks, evidence: Evidence, disc?: Disc): Fragment[][] {
  return classEntries(masks).map(([name, mask]) => fragmentsOf(name, buildVesselGraph(mask), evidence, disc));
}

function fragmentsOf(
  name: VesselClass,
  graph: VesselGraph,
  { unit, field, leanAt }: Evidence,
  disc?: Disc,
): Fragment[] {
  const fragments = graph.components.areas.map<Fragment>((_, component) => ({
    name,
    length: 0,
    conviction: 0,
    reachesDisc: false,
    reachesRim: false,
    tips: [],
    line: [],
    component,
    graph,
  }));
  const longest = new Map<Fragment, number>();
  graph.segments.forEach(({ x, y, length, component }, segment) => {
    const fragment = fragments[component];
    fragment.length += length / unit;
    let lean = 0;
    for (let i = 0; i < x.length; i++) lean += leanAt(x[i], y[i]);
    fragment.conviction += ((name === 'vein' ? -lean : lean) / x.length) * (length / unit);
    if (length >= graph.segments[longest.get(fragment) ?? segment].length) longest.set(fragment, segment);
  });
  for (const [fragment, segment] of longest) fragment.line = pointsOf(graph.segments[segment]);

  graph.nodes.forEach((node, index) => {
    const { x, y, radius, segments, component } = node;
    const fragment = fragments[component];
    fragment.reachesDisc ||= isAtDisc(node, disc);
    if (fragment.line.length === 0) fragment.line = [{ x, y }];
    if (segments.length > 1) return;
    fragment.reachesRim ||= isAtRim(node, field);
    const arm =
      segments.length === 1 ? armOf(graph, segments[0], graph.segments[segments[0]].from === index) : undefined;
    if (arm && fragment.length * unit > 2 * radius + unit) {
      fragment.tips.push({ x, y, heading: { x: -arm.direction.x, y: -arm.direction.y }, width: arm.width });
    } else if (fragment.tips.length === 0) {
      fragment.tips.push({ x, y, heading: { x: 0, y: 0 }, width: 2 * radius });
    }
  });
  return fragments;
}
