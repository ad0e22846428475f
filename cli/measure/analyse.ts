import { analyseConnectivity, type ConnectivityMetrics } from '../../src/graph/connectivity.ts';
import { describeTrees, toGraphMl } from '../../src/graph/describe-trees.ts';
import type { VesselGraph } from '../../src/graph/vessel-graph.ts';
import { mapClasses, type ByClass, type VesselMasks } from '../../src/image/classes.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Spans } from '../../src/image/hull.ts';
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

export function treeFiles(graphs: ByClass<VesselGraph>, disc?: Disc): FrameResult['files'] {
  const trees = describeTrees(graphs, disc);
  return { '.trees.json': JSON.stringify(trees), '.graphml': toGraphMl(trees) };
}
