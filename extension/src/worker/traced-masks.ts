import { buildVesselGraph, type VesselGraph } from '../../../src/graph/vessel-graph.ts';
import { mapClasses, type ByClass, type VesselMasks } from '../../../src/image/classes.ts';
import { paintRuns, type Runs } from '../../../src/image/components.ts';
import { emptyMask, type Mask } from '../../../src/image/image.ts';

interface Traced {
  runs: Runs;
  mask: Mask;
  graph: VesselGraph;
}

let recent: ByClass<Traced> = {};

/** Most edits touch one class, so the other's mask and graph are kept. */
export function traceMasks(classes: ByClass<Runs>): { masks: VesselMasks; graphs: ByClass<VesselGraph> } {
  const known = recent;
  recent = {};
  recent = mapClasses(classes, (runs, name) => trace(runs, known[name]));
  return { masks: mapClasses(recent, ({ mask }) => mask), graphs: mapClasses(recent, ({ graph }) => graph) };
}

function trace(runs: Runs, last?: Traced): Traced {
  const fits = last?.runs.width === runs.width && last.runs.height === runs.height;
  if (fits && indexedDB.cmp([last.runs.from, last.runs.to], [runs.from, runs.to]) === 0) return last;
  if (fits) last.mask.data.fill(0);
  const mask = fits ? last.mask : emptyMask(runs);
  paintRuns(mask, runs);
  return { runs, mask, graph: buildVesselGraph(mask) };
}
