import FastPriorityQueue from 'fastpriorityqueue';
import type { Point } from '../image/image';

export interface Search<Goal> {
  /** A whole pixel. */
  start: Point;
  /** The spacing of the lattice that is searched, in whole pixels. */
  step: number;
  /** How far from the start to look, in pixels. */
  reach: number;
  /** For each pixel travelled. Infinity bars the way. */
  costAt(x: number, y: number): number;
  /** Which goal a position belongs to, if any. */
  goalAt(x: number, y: number): Goal | undefined;
  /** Whether paths to other goals may lead through this one. By default they may not. */
  isPassable?(goal: Goal): boolean;
  /** The search ends at this cost, or when it has found this many goals. */
  budget: number;
  goals: number;
}

export interface Path<Goal> {
  goal: Goal;
  cost: number;
  /** From the start to the goal, smoothed. */
  line: Point[];
}

/** Dijkstra's search: the cheapest path to each of the nearest goals, cheapest first. */
export function cheapestPaths<Goal>({
  start,
  step,
  reach,
  costAt,
  goalAt,
  isPassable,
  budget,
  goals,
}: Search<Goal>): Path<Goal>[] {
  const half = Math.ceil(reach / step) + 1;
  const side = 2 * half + 1;
  const xOf = (cell: number): number => start.x + ((cell % side) - half) * step;
  const yOf = (cell: number): number => start.y + (Math.floor(cell / side) - half) * step;
  const offsets = [-1, 1, -side, side, -side - 1, -side + 1, side - 1, side + 1];
  // Zero stands for "not seen yet" in both, which spares filling them.
  const totals = new Float32Array(side * side);
  const rates = new Float32Array(side * side);
  const cameBy = new Uint8Array(side * side);
  const origin = half * side + half;
  totals[origin] = rates[origin] = 1e-6;

  const paths: Path<Goal>[] = [];
  const queue = new FastPriorityQueue<{ cell: number; total: number }>((a, b) => a.total < b.total);
  queue.add({ cell: origin, total: totals[origin] });
  for (let next = queue.poll(); next && paths.length < goals; next = queue.poll()) {
    const { cell, total } = next;
    if (total > totals[cell]) continue;
    const x = xOf(cell);
    const y = yOf(cell);
    const goal = goalAt(x, y);
    if (goal !== undefined && !paths.some((path) => path.goal === goal)) {
      const line = [{ x, y }];
      for (let at = cell; at !== origin; line.push({ x: xOf(at), y: yOf(at) })) at -= offsets[cameBy[at]];
      paths.push({ goal, cost: total, line: smoothed(line.reverse()) });
    }
    if (goal !== undefined && !isPassable?.(goal)) continue;
    if (Math.max(Math.abs(x - start.x), Math.abs(y - start.y)) >= half * step) continue;
    for (let k = 0; k < 8; k++) {
      const neighbour = cell + offsets[k];
      rates[neighbour] ||= costAt(xOf(neighbour), yOf(neighbour));
      const cost = Math.fround(total + ((rates[cell] + rates[neighbour]) / 2) * step * (k < 4 ? 1 : Math.SQRT2));
      if (!(cost < budget) || (totals[neighbour] > 0 && cost >= totals[neighbour])) continue;
      totals[neighbour] = cost;
      cameBy[neighbour] = k;
      queue.add({ cell: neighbour, total: cost });
    }
  }
  return paths;
}

/** Takes out the lattice's stair steps. The ends stay in place. */
function smoothed(line: Point[]): Point[] {
  return line.map((point, i) => {
    const reach = Math.min(2, i, line.length - 1 - i);
    const near = line.slice(i - reach, i + reach + 1);
    return near.reduce(
      (mean, { x, y }) => ({ x: mean.x + (x - point.x) / near.length, y: mean.y + (y - point.y) / near.length }),
      point,
    );
  });
}
