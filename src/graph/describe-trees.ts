import XMLBuilder from 'fast-xml-builder';
import { classEntries, type ByClass, type VesselClass } from '../image/classes.ts';
import type { Disc } from '../image/geometry.ts';
import { pointsOf } from './junctions.ts';
import { rootTrees } from './trees.ts';
import type { VesselGraph } from './vessel-graph.ts';

export interface TreeNode {
  id: string;
  class: VesselClass;
  tree: string;
  kind: 'root' | 'junction' | 'end';
  x: number;
  y: number;
  radius: number;
}

export interface TreeBranch {
  id: string;
  class: VesselClass;
  tree: string;
  /** Nodes: the source is nearer the root. */
  source: string;
  target: string;
  parent: string | null;
  children: string[];
  order: number;
  strahlerOrder: number;
  closesLoop: boolean;
  length: number;
  width: number;
  /** The centreline as [x, y], from source to target. */
  points: [number, number][];
}

/** The JSON form of a picture's vessel trees. Lengths are in the photograph's pixels. */
export interface VesselTrees {
  width: number;
  height: number;
  disc: Disc | null;
  trees: { id: string; class: VesselClass; root: string; reachesDisc: boolean }[];
  nodes: TreeNode[];
  branches: TreeBranch[];
}

const rounded = (value: number): number => Math.round(value * 100) / 100;

export function describeTrees(graphs: ByClass<VesselGraph>, disc?: Disc): VesselTrees {
  const entries = classEntries(graphs);
  const { width, height } = entries[0][1].components;
  const parts = entries.map(([name, graph]) => describeClass(name, graph, disc));
  return {
    width,
    height,
    disc: disc ? { x: rounded(disc.x), y: rounded(disc.y), radius: rounded(disc.radius) } : null,
    trees: parts.flatMap(({ trees }) => trees),
    nodes: parts.flatMap(({ nodes }) => nodes),
    branches: parts.flatMap(({ branches }) => branches),
  };
}

function describeClass(
  name: VesselClass,
  graph: VesselGraph,
  disc?: Disc,
): Pick<VesselTrees, 'trees' | 'nodes' | 'branches'> {
  const { trees, branches } = rootTrees(graph, disc);
  const [treeId, nodeId, branchId] = ['tree', 'node', 'branch'].map((kind) => (i: number) => `${name}-${kind}-${i}`);
  return {
    trees: trees.map(({ root, reachesDisc }, i) => ({ id: treeId(i), class: name, root: nodeId(root), reachesDisc })),
    nodes: graph.nodes.map(({ x, y, radius, segments, component }, i) => ({
      id: nodeId(i),
      class: name,
      tree: treeId(component),
      kind: trees[component].root === i ? 'root' : segments.length > 1 ? 'junction' : 'end',
      x,
      y,
      radius,
    })),
    branches: branches.map(({ upstream, downstream, parent, children, order, strahlerOrder, closesLoop, width }, i) => {
      const segment = graph.segments[i];
      const points = pointsOf(segment).map<[number, number]>(({ x, y }) => [rounded(x), rounded(y)]);
      return {
        id: branchId(i),
        class: name,
        tree: treeId(segment.component),
        source: nodeId(upstream),
        target: nodeId(downstream),
        parent: parent === undefined ? null : branchId(parent),
        children: children.map(branchId),
        order,
        strahlerOrder,
        closesLoop,
        length: rounded(segment.length),
        width: rounded(width),
        points: segment.from === upstream ? points : points.reverse(),
      };
    }),
  };
}

const GRAPHML_KEYS = {
  graph: { width: 'int', height: 'int', discX: 'double', discY: 'double', discRadius: 'double' },
  node: {
    class: 'string',
    tree: 'string',
    kind: 'string',
    x: 'double',
    y: 'double',
    radius: 'double',
    reachesDisc: 'boolean',
  },
  edge: {
    class: 'string',
    tree: 'string',
    parent: 'string',
    order: 'int',
    strahlerOrder: 'int',
    closesLoop: 'boolean',
    length: 'double',
    width: 'double',
    points: 'string',
  },
};

/** One directed graph, as NetworkX, Gephi and yEd read it. */
export function toGraphMl({ width, height, disc, trees, nodes, branches }: VesselTrees): string {
  const dataOf = (owner: keyof typeof GRAPHML_KEYS, values: Record<string, unknown>): object[] =>
    Object.keys(GRAPHML_KEYS[owner])
      .filter((name) => values[name] !== undefined && values[name] !== null)
      .map((name) => ({ '@_key': `${owner}-${name}`, '#text': String(values[name]) }));
  const reachesDisc = new Map(trees.map((tree) => [tree.root, tree.reachesDisc]));
  return new XMLBuilder({ ignoreAttributes: false, format: true, suppressEmptyNode: true }).build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    graphml: {
      '@_xmlns': 'http://graphml.graphdrawing.org/xmlns',
      key: Object.entries(GRAPHML_KEYS).flatMap(([owner, keys]) =>
        Object.entries(keys).map(([name, type]) => ({
          '@_id': `${owner}-${name}`,
          '@_for': owner,
          '@_attr.name': name,
          '@_attr.type': type,
        })),
      ),
      graph: {
        '@_edgedefault': 'directed',
        data: dataOf('graph', { width, height, discX: disc?.x, discY: disc?.y, discRadius: disc?.radius }),
        node: nodes.map((node) => ({
          '@_id': node.id,
          data: dataOf('node', { ...node, reachesDisc: reachesDisc.get(node.id) }),
        })),
        edge: branches.map((branch) => ({
          '@_id': branch.id,
          '@_source': branch.source,
          '@_target': branch.target,
          data: dataOf('edge', { ...branch, points: branch.points.join(' ') }),
        })),
      },
    },
  });
}
