import { classEntries, type VesselMasks } from '../classes';
import { componentAt } from '../image/components';
import { norm, type Mask, type Point } from '../image/image';
import { isAtDisc, type Disc } from '../trees/trees';
import type { Evidence } from './evidence';
import type { Fragment, Tip } from './fragments';
import { cheapestPaths } from './path';
import { T } from './tune';

/** A way in which two fragments could be one vessel. */
export interface Link {
  from: Fragment;
  to: Fragment;
  /** In units of typical background crossed. */
  cost: number;
  /** Absent where an artery and a vein already touch. */
  bridge?: { line: Point[]; width: number };
}

export function findLinks(fragments: Fragment[][], masks: VesselMasks, evidence: Evidence, disc?: Disc): Link[] {
  const planes = classEntries(masks).map(([, mask]) => mask);
  return fragments.flatMap((ofClass, own) =>
    ofClass.slice(1).flatMap((fragment) => {
      const other = 1 - own;
      const touches = other in planes ? touched(fragment, planes[other], fragments[other]) : [];
      const links = touches.map<Link>((to) => ({ from: fragment, to, cost: 0 }));
      if (links.length > 0 && fragment.length < 2) return links;
      const isTree = fragment.reachesDisc && fragment.length > T.tree;
      const tips = fragment.tips.filter((tip) => !isTree || isAtDisc(tip, disc));
      return links.concat(tips.flatMap((tip) => bridgesFrom(tip, fragment, own, fragments, planes, evidence)));
    }),
  );
}

function touched({ graph, component }: Fragment, { width, height, data }: Mask, others: Fragment[]): Fragment[] {
  const found = new Set<Fragment>();
  const { componentOfRun, from, to } = graph.components;
  for (let run = 0; run < from.length; run++) {
    if (componentOfRun[run] !== component) continue;
    const row = Math.floor(from[run] / width);
    const [left, right] = [Math.max(0, from[run] - row * width - 1), Math.min(width - 1, to[run] - row * width)];
    for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
      for (let at = y * width + left, first = at; at <= y * width + right; at++) {
        if (data[at] && (at === first || !data[at - 1]))
          found.add(others[componentAt(others[0].graph.components, at) ?? 0]);
      }
    }
  }
  return [...found];
}

function bridgesFrom(
  tip: Tip,
  from: Fragment,
  own: number,
  fragments: Fragment[][],
  planes: Mask[],
  { unit, absenceAt }: Evidence,
): Link[] {
  const { width } = planes[own];
  const other = planes.at(1 - own + (planes.length === 1 ? 5 : 0));
  const goals: Fragment[] = [];
  const fragmentAt = (plane: number, pixel: number): Fragment | undefined =>
    planes[plane]?.data[pixel]
      ? fragments[plane][componentAt(fragments[plane][0].graph.components, pixel) ?? 0]
      : undefined;
  const aims = tip.heading.x !== 0 || tip.heading.y !== 0;
  const paths = cheapestPaths({
    start: tip,
    step: Math.max(1, Math.round(T.step * unit)),
    reach: T.reach * unit,
    budget: T.budget,
    goals: 3,
    costAt(x, y) {
      const [dx, dy] = [x - tip.x, y - tip.y];
      const astray = aims ? 1 - (dx * tip.heading.x + dy * tip.heading.y) / norm(dx, dy) : 0.5;
      const ground = other?.data[y * width + x] ? T.cross : T.least + Math.max(0, absenceAt(x, y)) ** T.pow;
      return (ground * (1 + T.aim * astray)) / unit;
    },
    goalAt(x, y) {
      const same = fragmentAt(own, y * width + x);
      if (same === from) return undefined;
      const goal = same ?? fragmentAt(1 - own, y * width + x);
      if (!goal) return undefined;
      if (!goals.includes(goal)) goals.push(goal);
      return goals.indexOf(goal);
    },
    isPassable: (goal) => goals[goal].name !== from.name,
  });
  return paths.map(({ goal, cost, line }) => ({
    from,
    to: goals[goal],
    cost,
    bridge: { line, width: Math.max(T.minw * unit, tip.width) },
  }));
}
