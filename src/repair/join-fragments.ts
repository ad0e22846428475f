import type { VesselMasks } from '../image/classes.ts';
import type { Disc } from '../image/geometry.ts';
import { clearing, moving, setting } from '../image/pixel-changes.ts';
import { strokePixels } from '../image/stroke.ts';
import { findLayers, pixelsOf } from './fragments.ts';
import { graftFragments, type Graft } from './grafts.ts';
import { findLinks, MAX_BRIDGE_COST } from './links.ts';
import { confidenceOf, middleOf, type Doubt, type Proposal, type Repair } from './proposal.ts';
import type { NetworkScores } from './scores.ts';

/** In units: the shortest vessel that may stand alone, and the shortest that starts at the disc or the rim. */
const [SHORTEST_ALONE, SHORTEST_WITH_SOURCE] = [14, 8];
/** In units. However large the tree behind a bridge, only the place itself is in doubt. */
const MOST_AT_STAKE = 40;

/** Bridges fragments to the trees, gives them those trees' class, and drops the short ones that are left. */
export function joinFragments(masks: VesselMasks, scores: NetworkScores, disc?: Disc): Proposal {
  const { unit, field } = scores;
  const layers = findLayers(masks, scores, disc);
  const grafts = graftFragments(
    layers.flatMap(({ fragments }) => fragments),
    findLinks(layers, scores, disc),
  );

  const repairs: Repair[] = [];
  const doubts: Doubt[] = [];
  const propose = (repair: Omit<Repair, 'place'>, atStake: number, reason: string): void => {
    const place = middleOf(repair.line);
    repairs.push({ ...repair, place });
    doubts.push({ place, reason, weight: Math.min(MOST_AT_STAKE, atStake) * unit * (1 - repair.confidence) });
  };

  const kept = new Set<Graft>();
  for (const graft of grafts) {
    const { fragment, name, parent, length } = graft;
    const { line } = fragment;
    const hasSource = graft.reachesDisc || graft.reachesRim;
    if (parent ? !kept.has(parent.graft) : length < (hasSource ? SHORTEST_WITH_SOURCE : SHORTEST_ALONE)) {
      const edit = { [fragment.name]: clearing(pixelsOf(fragment)) };
      const confidence = 1 - fragment.length / SHORTEST_ALONE;
      const reason = `A short piece of ${fragment.name} that led nowhere was removed.`;
      propose({ kind: 'speck', vesselClass: fragment.name, line, confidence, edit }, fragment.length, reason);
      continue;
    }
    kept.add(graft);
    if (!parent) {
      const reason = `This ${name} reaches neither the disc nor the edge of the picture.`;
      if (disc && !hasSource) doubts.push({ place: middleOf(line), reason, weight: MOST_AT_STAKE * unit });
      continue;
    }
    if (name !== fragment.name) {
      const edit = moving(fragment.name, pixelsOf(fragment));
      const confidence = 1 - confidenceOf(parent.cost, MAX_BRIDGE_COST);
      const reason = `Changed from ${fragment.name} to ${name}, to match the vessel beside it.`;
      propose({ kind: 'class change', vesselClass: name, line, confidence, edit }, fragment.length, reason);
    }
    const { bridge, cost } = parent.link;
    if (bridge) {
      const edit = { [name]: setting(strokePixels(bridge.line, [bridge.width, bridge.width], field)) };
      const confidence = 1 - cost / MAX_BRIDGE_COST;
      const reason = `A gap in this ${name} was bridged on faint evidence.`;
      propose({ kind: 'bridge', vesselClass: name, line: bridge.line, confidence, edit }, length, reason);
    }
  }
  return { repairs, doubts };
}
