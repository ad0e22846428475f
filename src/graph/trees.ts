import FastPriorityQueue from 'fastpriorityqueue';
import type { Disc } from '../image/geometry.ts';
import { distance, type Point } from '../image/image.ts';
import { median } from '../statistics.ts';
import type { VesselGraph } from './vessel-graph.ts';

/** A segment of the graph, directed away from its tree's root. */
export interface Branch {
  /** Nodes of the graph. */
  upstream: number;
  downstream: number;
  /** Segments of the graph. A branch that leaves the root has no parent. */
  parent?: number;
  children: number[];
  /** 1 at the root, and one more after each fork. */
  order: number;
  /** 1 at the tips, and one more where two of the highest order meet. */
  strahlerOrder: number;
  width: number;
  /** Its far node is already fed by a wider route, so it has no children. */
  closesLoop: boolean;
}

export interface Tree {
  /** A node of the graph. */
  root: number;
  reachesDisc: boolean;
}

export interface Forest {
  /** One for each component of the graph. */
  trees: Tree[];
  /** One for each segment of the graph. */
  branches: Branch[];
}

/** Trunks are often lost in the disc's glare, and are seen from a little outside its rim. */
export function isAtDisc(point: Point, disc?: Disc): boolean {
  return disc !== undefined && distance(point, disc) <= 1.5 * disc.radius;
}

/** Roots each piece at its node nearest the disc or, without a disc, at its widest end. */
export function rootTrees({ nodes, segments }: VesselGraph, disc?: Disc): Forest {
  const widths = segments.map((segment) => median(segment.widths));
  const fitness = nodes.map((node) => {
    if (disc) return -distance(node, disc);
    return node.segments.length === 1 ? widths[node.segments[0]] : 0;
  });
  const trees: Tree[] = [];
  nodes.forEach(({ component }, root) => {
    if (component in trees && fitness[root] <= fitness[trees[component].root]) return;
    trees[component] = { root, reachesDisc: false };
  });
  for (const { x, y, component } of segments) {
    trees[component].reachesDisc ||= x.some((_, i) => isAtDisc({ x: x[i], y: y[i] }, disc));
  }

  // Growing the widest vessels first breaks each loop at its thinnest link.
  const branches = new Array<Branch>(segments.length);
  const grown: number[] = [];
  const reached = new Uint8Array(nodes.length);
  const queue = new FastPriorityQueue<{ segment: number; upstream: number; parent?: number }>(
    (a, b) => widths[a.segment] > widths[b.segment],
  );
  const reach = (upstream: number, parent?: number): void => {
    reached[upstream] = 1;
    for (const segment of nodes[upstream].segments) queue.add({ segment, upstream, parent });
  };
  trees.forEach(({ root }) => reach(root));
  for (let next = queue.poll(); next; next = queue.poll()) {
    const { segment, upstream, parent } = next;
    if (segment in branches) continue;
    const downstream = segments[segment].from + segments[segment].to - upstream;
    const closesLoop = reached[downstream] === 1;
    const order = parent === undefined ? 1 : branches[parent].order + 1;
    const width = widths[segment];
    branches[segment] = { upstream, downstream, parent, children: [], order, strahlerOrder: 1, width, closesLoop };
    if (parent !== undefined) branches[parent].children.push(segment);
    grown.push(segment);
    if (!closesLoop) reach(downstream, segment);
  }

  for (const segment of grown.reverse()) {
    const orders = branches[segment].children.map((child) => branches[child].strahlerOrder);
    const [highest = 1, second] = orders.sort((a, b) => b - a);
    branches[segment].strahlerOrder = highest === second ? highest + 1 : highest;
  }
  return { trees, branches };
}
