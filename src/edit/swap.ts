import { findJunctions, throughPairs, type Arm, type Junction } from '../graph/junctions.ts';
import { territoryOf } from '../graph/territory.ts';
import { rootTrees } from '../graph/trees.ts';
import type { VesselGraph } from '../graph/vessel-graph.ts';
import type { ByClass, VesselMasks } from '../image/classes.ts';
import { pixelsOfComponent } from '../image/components.ts';
import type { Edit } from '../image/edit.ts';
import type { Disc } from '../image/geometry.ts';
import type { Point } from '../image/image.ts';
import { moving } from '../image/pixel-changes.ts';
import { strokePixels } from '../image/stroke.ts';
import { vesselAt } from './pick.ts';

export interface SwapOptions {
  /** Swap the clicked segment and all that it feeds. Otherwise the vessel is followed both ways, without its branches. */
  downstream?: boolean;
  /** Downstream is away from the disc or, without one, away from the widest end. */
  disc?: Disc;
}

/** Swaps the vessel under a click between artery and vein. A vessel that crosses it stays whole. */
export function swapVessel(
  masks: VesselMasks,
  graphs: ByClass<VesselGraph>,
  click: Point,
  tolerance: number,
  { downstream = false, disc }: SwapOptions = {},
): Edit | undefined {
  const hit = vesselAt(masks, graphs, click, tolerance);
  if (!hit || hit.name === 'vessel') return undefined;
  const { name, mask, graph, component } = hit;
  if (hit.segment === undefined) return moving(name, pixelsOfComponent(graph.components, component));

  const junctions = findJunctions(graph);
  const inner = junctions.find(({ links }) => links.some((link) => link === hit.segment));
  const clicked = inner ? (throughPairs(inner)[0] ?? inner.arms)[0].segment : hit.segment;
  const chosen = downstream ? allDownstream(graph, junctions, clicked, disc) : wholeVessel(junctions, clicked);

  const isChosen = ({ segment }: Arm): boolean => chosen.has(segment);
  // Where swapped and kept vessels meet, each that passes through gets its own way across.
  const meetings = junctions.filter(({ arms }) => arms.some(isChosen) && !arms.every(isChosen));
  const waysAcross = (isSwapped: boolean): number[] =>
    meetings
      .flatMap((junction) =>
        passage(
          junction.arms.filter((arm) => isChosen(arm) === isSwapped),
          junction,
          graph,
        ),
      )
      .filter((pixel) => mask.data[pixel]);
  const beside = new Set(meetings.flatMap(({ arms }) => arms.map(({ segment }) => segment)));
  const ownerOf = graph.segments.map((_, i) => (chosen.has(i) ? 1 : beside.has(i) ? -1 : undefined));
  const { pixels, owners } = territoryOf(mask, graph, junctions, (segment) => ownerOf[segment], waysAcross(false));

  const cleared = pixels.filter((_, i) => owners[i] === 1);
  const added = waysAcross(true);
  const set = new Uint32Array(cleared.length + added.length);
  set.set(cleared);
  set.set(added, cleared.length);
  return moving(name, cleared, set);
}

/** The pixels that join some of a junction's arms to each other. */
function passage(arms: Arm[], centre: Point, { components }: VesselGraph): number[] {
  if (arms.length < 2) return [];
  return arms.flatMap(({ anchor, direction, width }) => {
    const beyond = { x: anchor.x + direction.x * width, y: anchor.y + direction.y * width };
    return [...strokePixels([centre, anchor, beyond], [width + 1, width + 1], components)];
  });
}

function wholeVessel(junctions: Junction[], clicked: number): Set<number> {
  const onward = new Map<number, number[]>();
  for (const [{ segment: a }, { segment: b }] of junctions.flatMap(throughPairs)) {
    onward.set(a, [...(onward.get(a) ?? []), b]);
    onward.set(b, [...(onward.get(b) ?? []), a]);
  }
  const chosen = new Set([clicked]);
  for (const segment of chosen) for (const next of onward.get(segment) ?? []) chosen.add(next);
  return chosen;
}

function allDownstream(graph: VesselGraph, junctions: Junction[], clicked: number, disc?: Disc): Set<number> {
  const { branches } = rootTrees(graph, disc);
  const endOf = (segment: number, isStart: boolean): number => 2 * segment + Number(isStart);
  const junctionAt = new Map(
    junctions.flatMap((junction) => junction.arms.map((arm) => [endOf(arm.segment, arm.isStart), junction])),
  );
  const leavesStart = (segment: number): boolean => graph.segments[segment].from === branches[segment].upstream;

  // Each chosen segment, and whether it is left by its first point.
  const exits = new Map([[clicked, !leavesStart(clicked)]]);
  for (const [segment, isStart] of exits) {
    const junction = junctionAt.get(endOf(segment, isStart));
    if (!junction) continue;
    const isEntry = (arm: Arm): boolean => arm.segment === segment && arm.isStart === isStart;
    const pairs = throughPairs(junction);
    const crossing = pairs.length > 1 ? pairs.find((pair) => pair.some(isEntry)) : undefined;
    // A vessel that runs into another must not take that one's trunk with it.
    const feeds = junction.arms.every(
      (arm) => isEntry(arm) || arm.isStart === leavesStart(arm.segment) || branches[arm.segment].closesLoop,
    );
    const isAlongTrunk = pairs[0]?.some(isEntry) && leavesStart(segment) === isStart;
    for (const arm of crossing ?? (feeds || isAlongTrunk ? junction.arms : [])) {
      if (!exits.has(arm.segment)) exits.set(arm.segment, !arm.isStart);
    }
  }
  return new Set(exits.keys());
}
