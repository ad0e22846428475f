import FastPriorityQueue from 'fastpriorityqueue';
import type { VesselClass } from '../image/classes.ts';
import type { Fragment } from './fragments.ts';
import type { Link } from './links.ts';

/** A fragment's place in a tree of fragments. */
export interface Graft {
  fragment: Fragment;
  /** The class it takes. */
  name: VesselClass;
  /** Absent at a root. */
  parent?: { graft: Graft; link: Link; cost: number };
  /** These cover the fragment and all that hangs on it. */
  length: number;
  sureLength: number;
  reachesDisc: boolean;
  reachesRim: boolean;
}

/** A short fragment may take its parent's class, at this cost for each unit. Longer ones are settled already. */
const [LONGEST_SWAP, SWAP_COST] = [6, 7];
/** A fragment whose bridge is refused gets this many tries in all. */
const ROUNDS = 3;

/** Chooses the links that join fragments into trees, so that none closes a loop. Parents come before children. */
export function graftFragments(fragments: Fragment[], links: Link[]): Graft[] {
  let grafts: Graft[] = [];
  for (let round = 0, open = links; round < ROUNDS; round++) {
    grafts = grow(fragments, open);
    const refused = prune(grafts);
    open = open.filter((link) => !refused.has(link));
  }
  return grafts;
}

/** Prim's algorithm from the largest fragment of each class, then from the longest that is left. */
function grow(fragments: Fragment[], links: Link[]): Graft[] {
  const linksOf = new Map<Fragment, Link[]>(fragments.map((fragment) => [fragment, []]));
  for (const link of links) for (const end of [link.from, link.to]) linksOf.get(end)?.push(link);

  const grown = new Map<Fragment, Graft>();
  const queue = new FastPriorityQueue<{ fragment: Fragment; graft: Graft; link: Link; cost: number }>(
    (a, b) => a.cost < b.cost,
  );
  const plant = (fragment: Fragment, parent?: Graft['parent']): void => {
    if (grown.has(fragment)) return;
    const { length, sureLength, reachesDisc, reachesRim } = fragment;
    const graft = {
      fragment,
      name: parent?.graft.name ?? fragment.name,
      parent,
      length,
      sureLength,
      reachesDisc,
      reachesRim,
    };
    grown.set(fragment, graft);
    for (const link of linksOf.get(fragment) ?? []) {
      const child = link.from === fragment ? link.to : link.from;
      const swapped = child.name === graft.name ? 0 : child.length;
      if (swapped > LONGEST_SWAP || grown.has(child)) continue;
      queue.add({ fragment: child, graft, link, cost: link.cost + SWAP_COST * swapped });
    }
  };
  const growFrom = (roots: Fragment[]): void => {
    for (const root of roots) plant(root);
    for (let next = queue.poll(); next; next = queue.poll()) plant(next.fragment, next);
  };
  growFrom(fragments.filter(({ isLargest }) => isLargest));
  for (const root of fragments.toSorted((a, b) => b.length - a.length)) growFrom([root]);
  return [...grown.values()];
}

/** Cuts each bridge that costs more than the length of sure vessel that hangs on it, and returns those. */
function prune(grafts: Graft[]): Set<Link> {
  const refused = new Set<Link>();
  for (const graft of grafts.toReversed()) {
    if (!graft.parent) continue;
    const { graft: parent, link } = graft.parent;
    if (link.cost > graft.sureLength) {
      refused.add(link);
      graft.parent = undefined;
      continue;
    }
    parent.length += graft.length;
    parent.sureLength += graft.sureLength;
    parent.reachesDisc ||= graft.reachesDisc;
    parent.reachesRim ||= graft.reachesRim;
  }
  return refused;
}
