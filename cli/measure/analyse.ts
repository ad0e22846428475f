import { analyseConnectivity, type ConnectivityMetrics } from '../../src/graph/connectivity.ts';
import { describeTrees, toGraphMl } from '../../src/graph/describe-trees.ts';
import type { VesselGraph } from '../../src/graph/vessel-graph.ts';
import { classEntries, mapClasses, type ByClass, type VesselMasks } from '../../src/image/classes.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Spans } from '../../src/image/hull.ts';
import { rounded, type Row } from '../../src/report/rows.ts';
import type { FrameResult } from '../cohort/do-job.ts';

export interface Analysis {
  graphs: ByClass<VesselGraph>;
  connectivity: ByClass<ConnectivityMetrics>;
}

export function analyse(masks: VesselMasks, field?: Spans): Analysis {
  const { classes } = analyseConnectivity(masks, field);
  return {
    graphs: mapClasses(classes, ({ graph }) => graph),
    connectivity: mapClasses(classes, ({ metrics }) => metrics),
  };
}

/** The figures of connectivity that the measurements do not already have. */
export function connectivityRow({ connectivity }: Analysis): Row {
  // In a column's name, `vessel` means all vessels, not the few of unknown class beside arteries and veins.
  const { artery, vein } = connectivity;
  return Object.fromEntries(
    classEntries(artery ? { artery, vein } : connectivity).flatMap(
      ([name, { components, largestTreeShare, loops, looseEnds }]) => [
        [`${name}_components`, components],
        [`${name}_largest_tree_share`, largestTreeShare && rounded(largestTreeShare)],
        [`${name}_loops`, loops],
        [`${name}_loose_ends`, looseEnds],
      ],
    ),
  );
}

export function treeFiles(graphs: ByClass<VesselGraph>, disc?: Disc): FrameResult['files'] {
  const trees = describeTrees(graphs, disc);
  return { '.trees.json': JSON.stringify(trees), '.graphml': toGraphMl(trees) };
}
