import { componentAt, findComponents, type Components } from '../image/components.ts';
import { pointOf, type Mask, type Point } from '../image/image.ts';
import { centrelineOf, type Centreline } from './centreline.ts';
import { withoutPinholes } from './pinholes.ts';
import { thin } from './thin.ts';
import { radiusAt, tidy } from './tidy.ts';
import { traceSkeleton, type Chain, type Knot } from './trace.ts';

/** An end (one segment), a junction (three or more), a speck (none), or the seam of a bare ring (two). */
export interface VesselNode extends Point {
  /** To the nearest wall, in pixels. */
  radius: number;
  /** Indices into `segments`. One that returns to this node is listed twice. */
  segments: number[];
  component: number;
}

/** A stretch of vessel between two nodes. Its points run from `from` to `to`. */
export interface VesselSegment extends Centreline {
  from: number;
  to: number;
  component: number;
}

/** One class of vessels, in the mask's own pixels. Plain data, so it can pass between threads. */
export interface VesselGraph {
  nodes: VesselNode[];
  segments: VesselSegment[];
  components: Components;
}

export function buildVesselGraph(vessels: Mask): VesselGraph {
  const components = findComponents(vessels);
  const { mask, runs } = withoutPinholes(vessels, components);
  const knots = traceSkeleton(thin(runs, true), mask.width);
  tidy(knots, mask);

  const nodeOf = new Map<Knot, number>([...knots].map((knot, i) => [knot, i]));
  const nodes = [...knots].map<VesselNode>(({ pixel }) => ({
    ...pointOf(pixel, mask.width),
    radius: radiusAt(mask, pixel),
    segments: [],
    component: componentAt(components, pixel) ?? componentAt(components, pixel - 1) ?? 0,
  }));
  const chains = new Set<Chain>([...knots].flatMap((knot) => knot.chains));
  const segments = [...chains].map<VesselSegment>((chain, i) => {
    const [from, to] = [chain.from, chain.to].map((knot) => nodeOf.get(knot) ?? 0);
    nodes[from].segments.push(i);
    nodes[to].segments.push(i);
    return { ...centrelineOf(chain.pixels, mask), from, to, component: nodes[from].component };
  });
  return { nodes, segments, components };
}
