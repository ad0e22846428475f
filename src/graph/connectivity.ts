import { classEntries, mapClasses, type ByClass, type VesselMasks } from '../image/classes.ts';
import { isInField } from '../image/field-of-view.ts';
import type { Spans } from '../image/hull.ts';
import type { Point } from '../image/image.ts';
import { sum } from '../statistics.ts';
import { findCrossings } from './crossings.ts';
import { buildVesselGraph, type VesselGraph } from './vessel-graph.ts';

export interface ConnectivityMetrics {
  components: number;
  /** From 0 to 1. Absent when the class has no centreline. */
  largestTreeShare?: number;
  /** In pixels. */
  length: number;
  loops: number;
  bifurcations: number;
  /** Absent when arteries cannot be told from veins. */
  crossings?: number;
  looseEnds: number;
}

export interface ClassConnectivity {
  graph: VesselGraph;
  metrics: ConnectivityMetrics;
  bifurcations: Point[];
  looseEnds: Point[];
  /** Centreline length of each component. */
  componentLengths: number[];
}

export interface Connectivity {
  classes: ByClass<ClassConnectivity>;
  crossings: Point[];
}

/**
 * @param field With it, a vessel that leaves the field of view has no loose end there.
 * @param knownGraphs Graphs that still match their masks, which spares building them again.
 */
export function analyseConnectivity(
  masks: VesselMasks,
  field?: Spans,
  knownGraphs: ByClass<VesselGraph> = {},
): Connectivity {
  const classes = mapClasses(masks, (mask, name) => describe(knownGraphs[name] ?? buildVesselGraph(mask), field));
  if (!(classes.artery && classes.vein && masks.artery && masks.vein)) return { classes, crossings: [] };
  const crossings = findCrossings(classes.artery.graph, classes.vein.graph, masks.artery, masks.vein);
  for (const [, { metrics }] of classEntries(classes)) metrics.crossings = crossings.length;
  return { classes, crossings };
}

function describe(graph: VesselGraph, field?: Spans): ClassConnectivity {
  const { nodes, segments, components } = graph;
  const componentLengths = components.areas.map(() => 0);
  for (const { component, length } of segments) componentLengths[component] += length;
  const length = sum(componentLengths);
  const bifurcations = nodes.filter((node) => node.segments.length > 2);
  const looseEnds = nodes.filter((node) => node.segments.length === 1 && !(field && isAtRim(node, field)));
  const metrics = {
    components: componentLengths.length,
    largestTreeShare: length > 0 ? componentLengths.reduce((a, b) => Math.max(a, b)) / length : undefined,
    length,
    loops: segments.length - nodes.length + componentLengths.length,
    bifurcations: bifurcations.length,
    looseEnds: looseEnds.length,
  };
  return { graph, metrics, bifurcations, looseEnds, componentLengths };
}

/** Thinning stops a radius or so short of where the vessel does, and the networks fade a little before the rim. */
export function isAtRim({ x, y, radius }: Point & { radius: number }, field: Spans): boolean {
  const reach = 2 * radius + field.left.length / 200;
  return [-reach, reach].some((offset) => !isInField(field, x + offset, y) || !isInField(field, x, y + offset));
}

/** The segments that lie on a loop: those whose removal would split nothing. */
export function segmentsOnLoops({ nodes, segments }: VesselGraph): Set<number> {
  const depth = new Int32Array(nodes.length).fill(-1);
  const entry = new Int32Array(nodes.length).fill(-1);
  const across = (segment: number, node: number): number => segments[segment].from + segments[segment].to - node;
  nodes.forEach((_, root) => {
    if (depth[root] >= 0) return;
    depth[root] = 0;
    const queue = [root];
    for (const node of queue) {
      for (const segment of nodes[node].segments) {
        const next = across(segment, node);
        if (depth[next] >= 0) continue;
        [depth[next], entry[next]] = [depth[node] + 1, segment];
        queue.push(next);
      }
    }
  });
  const onLoops = new Set<number>();
  segments.forEach(({ from, to }, segment) => {
    if (entry[from] === segment || entry[to] === segment) return;
    onLoops.add(segment);
    for (let [a, b] = [from, to]; a !== b; a = across(entry[a], a)) {
      if (depth[a] < depth[b]) [a, b] = [b, a];
      onLoops.add(entry[a]);
    }
  });
  return onLoops;
}
