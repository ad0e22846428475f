import { isAtRim } from '../graph/connectivity.ts';
import { armOf, pointsOf } from '../graph/junctions.ts';
import { isAtDisc } from '../graph/trees.ts';
import { buildVesselGraph } from '../graph/vessel-graph.ts';
import { classEntries, type VesselClass, type VesselMasks } from '../image/classes.ts';
import { findComponents, type Components } from '../image/components.ts';
import type { Disc } from '../image/geometry.ts';
import { emptyMask, pointOf, type Mask, type Point } from '../image/image.ts';
import type { Blocks } from './blocks.ts';
import type { NetworkScores } from './scores.ts';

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
  /** For each run in turn, its first pixel and one past its last. */
  runs: number[];
}

/** One class of vessels. */
export interface Layer {
  fragments: Fragment[];
  mask: Mask;
  /** Numbered as the fragments are. */
  components: Components;
  fragmentAt(pixel: number): Fragment | undefined;
}

const SURE_ABSENCE = -0.12;

export function findLayers(masks: VesselMasks, scores: NetworkScores, disc?: Disc): Layer[] {
  return classEntries(masks).map(([name, mask]) => layerOf(name, mask, scores, disc));
}

export function pixelsOf({ runs }: Fragment): Uint32Array {
  const pixels: number[] = [];
  for (let i = 0; i < runs.length; i += 2) for (let pixel = runs[i]; pixel < runs[i + 1]; pixel++) pixels.push(pixel);
  return new Uint32Array(pixels);
}

function layerOf(name: VesselClass, mask: Mask, { unit, blocks, field, absenceAt }: NetworkScores, disc?: Disc): Layer {
  const components = findComponents(mask);
  const { areas, componentOfRun, from, to } = components;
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
  for (let run = 0; run < from.length; run++) fragments[componentOfRun[run]].runs.push(from[run], to[run]);
  const { cover, owners } = coverApart(components, blocks);
  const graph = buildVesselGraph(cover);
  const fragmentOf: Fragment[] = [];
  graph.components.componentOfRun.forEach((component, run) => {
    fragmentOf[component] = fragments[owners[graph.components.from[run]] - 1];
  });

  for (const segment of graph.segments.toSorted((a, b) => b.length - a.length)) {
    const fragment = fragmentOf[segment.component];
    const { x, y } = segment;
    const length = (segment.length * blocks.side) / unit;
    let sureness = 0;
    for (let i = 0; i < x.length; i++) {
      sureness += Math.max(0, Math.min(1, absenceAt(blocks.toPixel(x[i]), blocks.toPixel(y[i])) / SURE_ABSENCE));
    }
    fragment.length += length;
    fragment.sureLength += (sureness / x.length) * length;
    if (fragment.line.length === 0) fragment.line = pointsOf(segment).map(blocks.toPhotograph);
  }

  graph.nodes.forEach((node, index) => {
    const fragment = fragmentOf[node.component];
    const { segments } = node;
    const place = blocks.pixelIn(node, mask);
    const radius = blocks.toWidth(2 * node.radius) / 2;
    fragment.reachesDisc ||= isAtDisc(place, disc);
    if (fragment.line.length === 0) fragment.line = [place];
    if (segments.length > 1) return;
    if (isAtRim({ ...place, radius }, field)) {
      // A vessel that leaves the field of view has no gap there.
      fragment.reachesRim = true;
    } else if (segments.length === 1 && fragment.length * unit > 2 * radius + unit) {
      const { direction, width } = armOf(graph, segments[0], graph.segments[segments[0]].from === index);
      fragment.tips.push({ ...place, heading: { x: -direction.x, y: -direction.y }, width: blocks.toWidth(width) });
    } else if (fragment.tips.length === 0) {
      fragment.tips.push({ ...place, width: 2 * radius });
    }
  });

  // A crumb beside a larger fragment has no block of its own.
  for (const fragment of fragments) {
    if (fragment.line.length === 0) fragment.line = [pointOf(fragment.runs[0], mask.width)];
  }
  // What has no end inside the field runs along its rim, and is the rim's own shadow.
  for (const fragment of fragments) fragment.reachesRim &&= fragment.tips.length > 0;

  const fragmentAt = (pixel: number): Fragment | undefined => {
    if (!mask.data[pixel]) return undefined;
    let low = 0;
    let high = from.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (to[middle] <= pixel) low = middle + 1;
      else high = middle;
    }
    return fragments[componentOfRun[low]];
  };
  return { fragments, mask, components, fragmentAt };
}

/**
 * The blocks that hold each component, less those that touch a larger one's, so that every gap stays open.
 * `owners` counts components from 1.
 */
function coverApart(components: Components, blocks: Blocks): { cover: Mask; owners: Int32Array } {
  const { componentOfRun } = components;
  const { width } = blocks;
  const cover = emptyMask(blocks);
  const owners = new Int32Array(cover.data.length);
  const lesser: number[] = [];
  blocks.forEachStretch(components, (block, _, run) => {
    const owner = componentOfRun[run] + 1;
    if (owners[block] === 0 && owner > 1) lesser.push(block);
    if (owners[block] === 0 || owner < owners[block]) owners[block] = owner;
    cover.data[block] = 1;
  });
  for (const block of lesser) {
    const left = block % width > 0 ? block - 1 : block;
    const right = block % width < width - 1 ? block + 1 : block;
    for (let shift = left < width ? 0 : -width; shift <= width && right + shift < owners.length; shift += width) {
      for (let at = left + shift; at <= right + shift; at++) {
        if (owners[at] > 0 && owners[at] < owners[block]) cover.data[block] = 0;
      }
    }
  }
  return { cover, owners };
}
