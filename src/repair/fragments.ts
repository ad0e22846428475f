import { classEntries, type VesselClass, type VesselMasks } from '../classes';
import { isAtRim } from '../graph/connectivity';
import { armOf, pointsOf } from '../graph/junctions';
import { buildVesselGraph } from '../graph/vessel-graph';
import type { Mask, Point } from '../image/image';
import { isAtDisc, type Disc } from '../trees/trees';
import type { Evidence } from './evidence';

/** Where a vessel stops, and may go on. */
export interface Tip extends Point {
  /** A unit vector out of the vessel. Absent when it is too short to point anywhere. */
  heading?: Point;
  width: number;
}

/** A connected piece of one class. */
export interface Fragment {
  name: VesselClass;
  isLargest: boolean;
  /** Of its centrelines, in units. */
  length: number;
  /** The same, with stretches that barely pass the threshold counting for less. */
  sureLength: number;
  reachesDisc: boolean;
  reachesRim: boolean;
  tips: Tip[];
  /** Its longest segment. */
  line: Point[];
  /** Each run's first pixel, and one past its last. */
  runs: [number, number][];
}

/** One class of vessels. */
export interface Layer {
  fragments: Fragment[];
  mask: Mask;
  fragmentAt(pixel: number): Fragment | undefined;
}

const SURE_ABSENCE = -0.12;

export function findLayers(masks: VesselMasks, evidence: Evidence, disc?: Disc): Layer[] {
  return classEntries(masks).map(([name, mask]) => layerOf(name, mask, evidence, disc));
}

export function pixelsOf({ runs }: Fragment): Uint32Array {
  const pixels: number[] = [];
  for (const [from, to] of runs) for (let pixel = from; pixel < to; pixel++) pixels.push(pixel);
  return new Uint32Array(pixels);
}

function layerOf(name: VesselClass, mask: Mask, { unit, field, absenceAt }: Evidence, disc?: Disc): Layer {
  const graph = buildVesselGraph(mask);
  const { areas, componentOfRun, from, to } = graph.components;
  const fragments = areas.map<Fragment>((_, component) => ({
    name,
    isLargest: component === 0,
    length: 0,
    sureLength: 0,
    reachesDisc: false,
    reachesRim: false,
    tips: [],
    line: [],
    runs: [],
  }));
  componentOfRun.forEach((component, run) => fragments[component].runs.push([from[run], to[run]]));

  for (const segment of graph.segments.toSorted((a, b) => b.length - a.length)) {
    const fragment = fragments[segment.component];
    const { x, y, length } = segment;
    let sureness = 0;
    for (let i = 0; i < x.length; i++) sureness += Math.max(0, Math.min(1, absenceAt(x[i], y[i]) / SURE_ABSENCE));
    fragment.length += length / unit;
    fragment.sureLength += (sureness / x.length) * (length / unit);
    if (fragment.line.length === 0) fragment.line = pointsOf(segment);
  }

  graph.nodes.forEach((node, index) => {
    const { x, y, radius, segments, component } = node;
    const fragment = fragments[component];
    fragment.reachesDisc ||= isAtDisc(node, disc);
    if (fragment.line.length === 0) fragment.line = [{ x, y }];
    if (segments.length > 1) return;
    if (isAtRim(node, field)) {
      // A vessel that leaves the field of view has no gap there.
      fragment.reachesRim = true;
    } else if (fragment.length * unit > 2 * radius + unit) {
      const { direction, width } = armOf(graph, segments[0], graph.segments[segments[0]].from === index);
      fragment.tips.push({ x, y, heading: { x: -direction.x, y: -direction.y }, width });
    } else if (fragment.tips.length === 0) {
      fragment.tips.push({ x, y, width: 2 * radius });
    }
  });

  // What has no end inside the field runs along its rim, and is the rim's own shadow.
  for (const fragment of fragments) fragment.reachesRim &&= fragment.tips.length > 0;

  const fragmentAt = (pixel: number): Fragment | undefined => {
    if (!mask.data[pixel]) return undefined;
    let [low, high] = [0, from.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (to[middle] <= pixel) low = middle + 1;
      else high = middle;
    }
    return fragments[componentOfRun[low]];
  };
  return { fragments, mask, fragmentAt };
}
