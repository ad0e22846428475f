import { isAtDisc } from '../graph/trees.ts';
import { forEachContact } from '../image/components.ts';
import type { Disc } from '../image/geometry.ts';
import { distance, norm, type Point } from '../image/image.ts';
import { sum } from '../statistics.ts';
import type { Fragment, Layer, Tip } from './fragments.ts';
import { pathFinder, type PathFinder } from './path.ts';
import type { NetworkScores } from './scores.ts';

/** A way in which two fragments could be one vessel. */
export interface Link {
  from: Fragment;
  to: Fragment;
  /** In units of typical background crossed. */
  cost: number;
  /** Absent where an artery and a vein already touch. */
  bridge?: { line: Point[]; width: number };
}

export const MAX_BRIDGE_COST = 10;
/** In units, as are the next three. */
const LONGEST_BRIDGE = 32;
const MOST_BEHIND = 3;
const SEARCH_STEP = 0.8;
/** A shorter fragment that touches the other class is a sliver of that vessel. */
const SLIVER = 2;
/** Of a unit of travel in a sure vessel, and under one of the other class. In typical background it is 1. */
const [VESSEL_COST, CROSSING_COST] = [0.08, 0.25];
/** What is added to the cost's factor for going sideways from a tip; twice this for going back. */
const ASTRAY_COST = 1.5;
/** The network must have seen something along a bridge, unless it is as cheap as this share of the limit. */
const [MAX_MEAN_ABSENCE, CHEAP_SHARE] = [0.5, 0.3];
/** Only a bridge that is still that cheap may go on over ground as bare as this, which spares most of the search. */
const BARE = 0.75;
const GOALS_PER_TIP = 3;

export function findLinks(layers: Layer[], scores: NetworkScores, disc?: Disc): Link[] {
  const findPaths = pathFinder(Math.max(1, Math.round(SEARCH_STEP * scores.unit)), LONGEST_BRIDGE * scores.unit);
  const touched = findContacts(layers);
  return layers.flatMap((own) => {
    const other = layers.find((layer) => layer !== own);
    // The others find the largest fragment, but a tree from the disc does not look for one that is cut off.
    const searching = own.fragments.filter(({ isLargest, reachesDisc }) => !isLargest || (disc && !reachesDisc));
    return searching.flatMap((from) => {
      const contacts = [...(touched.get(from) ?? [])].map<Link>((to) => ({ from, to, cost: 0 }));
      if (contacts.length > 0 && from.length < SLIVER) return contacts;
      // Trees meet at the disc, and never at their far ends.
      const isTree = from.reachesDisc && from.length > LONGEST_BRIDGE;
      const tips = from.tips.filter((tip) => !isTree || isAtDisc(tip, disc));
      return contacts.concat(tips.flatMap((tip) => bridgesFrom(tip, from, own, other, scores, findPaths)));
    });
  });
}

/** For each fragment, those of the other class that it touches. */
function findContacts([first, second]: Layer[]): Map<Fragment, Set<Fragment>> {
  const contacts = new Map<Fragment, Set<Fragment>>();
  const add = (from: Fragment, to: Fragment): unknown => contacts.set(from, (contacts.get(from) ?? new Set()).add(to));
  for (const rowsDown of second ? [-1, 0, 1] : []) {
    forEachContact(first.components, second.components, rowsDown, (i, j) => {
      const a = first.fragments[first.components.componentOfRun[i]];
      const b = second.fragments[second.components.componentOfRun[j]];
      add(a, b);
      add(b, a);
    });
  }
  return contacts;
}

function bridgesFrom(
  tip: Tip,
  from: Fragment,
  own: Layer,
  other: Layer | undefined,
  scores: NetworkScores,
  findPaths: PathFinder,
): Link[] {
  const { unit, absenceAt } = scores;
  const { width } = own.mask;
  const { heading } = tip;
  const paths = findPaths({
    start: tip,
    budgetAt: (x, y) => MAX_BRIDGE_COST * (absenceAt(x, y) > BARE ? CHEAP_SHARE : 1),
    goals: GOALS_PER_TIP,
    costAt(x, y) {
      const dx = x - tip.x;
      const dy = y - tip.y;
      const ahead = heading ? dx * heading.x + dy * heading.y : 0;
      if (ahead < -MOST_BEHIND * unit) return Infinity;
      const absence = absenceAt(x, y);
      const isCrossing = absence < Infinity && other?.mask.data[y * width + x];
      const astray = heading ? 1 - ahead / norm(dx, dy) : 0.5;
      return ((isCrossing ? CROSSING_COST : VESSEL_COST + Math.max(0, absence)) * (1 + ASTRAY_COST * astray)) / unit;
    },
    goalAt(x, y) {
      const goal = own.fragmentAt(y * width + x) ?? other?.fragmentAt(y * width + x);
      return goal === from ? undefined : goal;
    },
    isPassable: (goal) => goal.name !== from.name,
  });
  return paths.flatMap(({ goal, cost, line }) => {
    const absence = sum(line.map(({ x, y }) => Math.max(0, absenceAt(x, y)))) / line.length;
    if (absence > MAX_MEAN_ABSENCE && cost > CHEAP_SHARE * MAX_BRIDGE_COST) return [];
    // A vessel that the network lost is thinner there than where it was seen.
    const thinning = Math.max(0.5, 1 - absence / MAX_MEAN_ABSENCE);
    return [{ from, to: goal, cost, bridge: { line: aimed(line, goal, tip.width), width: tip.width * thinning } }];
  });
}

/** A search stops at the nearest wall. A vessel goes on from tip to tip, and straight if the way is short. */
function aimed(line: Point[], { tips }: Fragment, width: number): Point[] {
  const [start, end] = [line[0], line[line.length - 1]];
  const facing = tips.find((tip) => distance(tip, end) < 1.5 * Math.min(width, tip.width));
  if (!facing) return line;
  if (distance(start, facing) > 4 * width) return [...line, { x: facing.x, y: facing.y }];
  return line.map((_, i) => {
    const along = i / (line.length - 1);
    return { x: start.x + along * (facing.x - start.x), y: start.y + along * (facing.y - start.y) };
  });
}
