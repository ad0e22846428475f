import * as fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { describeTrees, toGraphMl, type VesselTrees } from '../../src/graph/describe-trees.ts';
import { rootTrees } from '../../src/graph/trees.ts';
import { buildVesselGraph } from '../../src/graph/vessel-graph.ts';
import { distance } from '../../src/image/image.ts';
import { describeWith, pythonModule } from '../support/programs.ts';
import { anyBars, SEEDED } from './arbitraries.ts';
import { draw, place, POSES, UPRIGHT, type Bar } from './shapes.ts';

/** A trunk that forks, and one of whose branches forks again. */
const TREE: Bar[] = [
  [-50, 0, -15, 0, 7],
  [-15, 0, 20, -35, 3],
  [-15, 0, 15, 20, 5],
  [15, 20, 50, 10, 3],
  [15, 20, 30, 48, 3],
];

function treesAt(pose = UPRIGHT): VesselTrees {
  const graphs = {
    artery: buildVesselGraph(draw(TREE, pose)),
    vein: buildVesselGraph(draw([[20, -10, 50, -10, 3]], pose)),
  };
  return describeTrees(graphs, { ...place(-52, 0, pose), radius: 8 * pose.scale });
}

test.each(POSES)('a tree is rooted at the disc, at $degrees° and scale $scale', (pose) => {
  const { trees, nodes, branches } = treesAt(pose);
  expect(trees).toMatchObject([
    { class: 'artery', reachesDisc: true },
    { class: 'vein', reachesDisc: false },
  ]);
  expect(
    distance(
      nodes.find(({ id }) => id === trees[0].root)!,
      place(-50, 0, pose),
    ),
  ).toBeLessThan(4 * pose.scale);
  const orders = branches
    .filter(({ tree }) => tree === trees[0].id)
    .map(({ order, strahlerOrder }) => `${order}:${strahlerOrder}`);
  expect(orders.sort()).toEqual(['1:2', '2:1', '2:2', '3:1', '3:1']);
  for (const { source, points } of branches) {
    expect(nodes.find(({ id }) => id === source)).toMatchObject({ x: points[0][0], y: points[0][1] });
  }
});

test('without a disc, the root is the widest end', () => {
  const graph = buildVesselGraph(draw(TREE, { degrees: 180, scale: 1 }));
  expect(graph.nodes[rootTrees(graph).trees[0].root].x).toBeGreaterThan(110);
});

test('a loop is broken at its thinnest link', () => {
  const { branches } = rootTrees(buildVesselGraph(draw([...TREE, [10, -25, 35, 14, 1.5]])));
  expect(branches.filter(({ closesLoop }) => closesLoop)).toEqual([branches.toSorted((a, b) => a.width - b.width)[0]]);
});

test('in any tangle, each node but a root is fed once, and parents and children agree', async () => {
  await fc.assert(
    fc.property(anyBars, (bars) => {
      const graph = buildVesselGraph(draw(bars));
      const { trees, branches } = rootTrees(graph, { x: 10, y: 64, radius: 8 });
      const fed = branches.filter(({ closesLoop }) => !closesLoop).map(({ downstream }) => downstream);
      expect([...fed, ...trees.map(({ root }) => root)].sort((a, b) => a - b)).toEqual([...graph.nodes.keys()]);
      branches.forEach(({ parent, upstream, order }, i) => {
        if (parent === undefined)
          return expect([upstream, order]).toEqual([trees[graph.segments[i].component].root, 1]);
        expect(branches[parent]).toMatchObject({
          downstream: upstream,
          order: order - 1,
          children: expect.arrayContaining([i]),
        });
      });
    }),
    SEEDED,
  );
});

describeWith(pythonModule('networkx'))('GraphML', () => {
  test('NetworkX reads the same forest', () => {
    const script = `import json, sys, networkx as nx
g = nx.parse_graphml(sys.stdin.read())
print(json.dumps([nx.is_branching(g), g.graph['discRadius'], {f'{a} {b}': d for a, b, d in g.edges(data=True)}]))`;
    const trees = treesAt();
    const { stdout } = spawnSync('python3', ['-c', script], { input: toGraphMl(trees), encoding: 'utf8' });
    const edges = trees.branches.map(({ source, target, order, length }) => [
      `${source} ${target}`,
      { order, length, closesLoop: false },
    ]);
    expect(JSON.parse(stdout)).toMatchObject([true, 8, Object.fromEntries(edges)]);
  });
});
