import FastPriorityQueue from 'fastpriorityqueue';
import type { VesselClass, VesselMasks } from '../classes';
import { clearing, moving, setting } from '../edit/corrections-changes';
import { pixelsOfComponent } from '../image/components';
import type { Disc } from '../trees/trees';
import type { Evidence } from './evidence';
import { findFragments, type Fragment } from './fragments';
import { findLinks, type Link } from './links';
import { middleOf, type Doubt, type Proposal, type Repair } from './proposal';
import { strokePixels } from './stroke';
import { T } from './tune';

/** A fragment's place in a growing tree. */
interface Graft {
  fragment: Fragment;
  /** The class it takes. */
  name: VesselClass;
  parent?: Graft;
  link?: Link;
  cost: number;
  /** Sums over the fragment and all that hangs on it. */
  length: number;
  reachesDisc: boolean;
  reachesRim: boolean;
  isKept?: boolean;
}

export function joinFragments(masks: VesselMasks, evidence: Evidence, disc?: Disc): Proposal {
  const byClass = findFragments(masks, evidence, disc);
  const grafts = growTrees(byClass, findLinks(byClass, masks, evidence, disc));
  for (const graft of grafts.toReversed()) {
    const { parent, link } = graft;
    if (!parent) continue;
    if (link?.bridge && link.cost > T.prize * graft.length) {
      Object.assign(graft, { parent: undefined, link: undefined });
      continue;
    }
    parent.length += graft.length;
    parent.reachesDisc ||= graft.reachesDisc;
    parent.reachesRim ||= graft.reachesRim;
  }

  const repairs: Repair[] = [];
  const doubts: Doubt[] = [];
  for (const graft of grafts) {
    const { fragment, name, parent, link, length } = graft;
    graft.isKept = parent
      ? parent.isKept
      : fragment.component === 0 || length >= (graft.reachesDisc || graft.reachesRim ? T.rim : T.tree);
    const pixels = (): Uint32Array => pixelsOfComponent(fragment.graph.components, fragment.component);
    const where = { place: middleOf(fragment.line), line: fragment.line };
    if (!graft.isKept) {
      repairs.push({
        kind: 'speck',
        vesselClass: fragment.name,
        ...where,
        confidence: 1 - fragment.length / T.tree,
        edit: { [fragment.name]: clearing(pixels()) },
      });
      continue;
    }
    if (!parent && fragment.component > 0 && !graft.reachesDisc && !graft.reachesRim) {
      doubts.push({
        place: where.place,
        reason: `This ${name} is not joined to a tree.`,
        weight: length * evidence.unit,
      });
    }
    if (name !== fragment.name) {
      repairs.push({
        kind: 'class change',
        vesselClass: name,
        ...where,
        confidence: 1 / (1 + graft.cost),
        edit: moving(fragment.name, pixels()),
      });
    }
    if (link?.bridge) {
      const { line, width } = link.bridge;
      repairs.push({
        kind: 'bridge',
        vesselClass: name,
        place: middleOf(line),
        line,
        confidence: 1 - link.cost / T.budget,
        edit: { [name]: setting(strokePixels(line, [width, width], evidence.field)) },
      });
    }
  }
  return { repairs, doubts };
}

/** Prim's algorithm from the largest piece of each class, then from the largest left over. Parents come first. */
function growTrees(byClass: Fragment[][], links: Link[]): Graft[] {
  const fragments = byClass.flat();
  const linksOf = new Map(fragments.map((fragment) => [fragment, [] as Link[]]));
  for (const link of links) for (const end of [link.from, link.to]) linksOf.get(end)?.push(link);
  const graftOf = (fragment: Fragment): Graft => {
    const { name, length, reachesDisc, reachesRim } = fragment;
    return { fragment, name, cost: 0, length, reachesDisc, reachesRim };
  };

  const grown = new Map<Fragment, Graft>();
  const queue = new FastPriorityQueue<Graft>((a, b) => a.cost < b.cost);
  const plant = (parent: Graft): void => {
    grown.set(parent.fragment, parent);
    for (const link of linksOf.get(parent.fragment) ?? []) {
      const fragment = link.from === parent.fragment ? link.to : link.from;
      const cost = link.cost + (fragment.name === parent.name ? 0 : T.swap * Math.max(0, fragment.conviction));
      if (cost < T.budget) queue.add({ ...graftOf(fragment), name: parent.name, parent, link, cost });
    }
  };
  const grow = (seeds: Fragment[]): void => {
    for (const seed of seeds) if (!grown.has(seed)) plant(graftOf(seed));
    for (let next = queue.poll(); next; next = queue.poll()) if (!grown.has(next.fragment)) plant(next);
  };
  grow(fragments.filter(({ component }) => component === 0));
  for (const seed of fragments.sort((a, b) => b.length - a.length)) grow([seed]);
  return [...grown.values()];
}
