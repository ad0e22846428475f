import type { Point } from '../image/image.ts';
import { CellHeap } from './cell-heap.ts';

export interface Search<Goal> {
  /** A whole pixel. */
  start: Point;
  /** For each pixel travelled. Infinity bars the way. */
  costAt(x: number, y: number): number;
  /** Which goal a position belongs to, if any. */
  goalAt(x: number, y: number): Goal | undefined;
  /** Whether paths to other goals may lead through this one. By default they may not. */
  isPassable?(goal: Goal): boolean;
  /** The most that a path may have cost on reaching a position. By default there is no limit. */
  budgetAt?(x: number, y: number): number;
  /** The search ends when it has found this many. */
  goals: number;
}

export interface Path<Goal> {
  goal: Goal;
  cost: number;
  /** From the start to the goal, smoothed. */
  line: Point[];
}

/** The cheapest path to each of the nearest goals, cheapest first. */
export type PathFinder = <Goal>(search: Search<Goal>) => Path<Goal>[];

const DX = [-1, 1, 0, 0, -1, 1, -1, 1];
const DY = [0, 0, -1, 1, -1, -1, 1, 1];

/**
 * Dijkstra's search on a lattice around each start. One finder serves many searches with the same memory.
 * @param step The lattice's spacing, in whole pixels.
 * @param reach How far from a start to look, in pixels.
 */
export function pathFinder(step: number, reach: number): PathFinder {
  const half = Math.ceil(reach / step) + 1;
  const side = 2 * half + 1;
  const totals = new Float64Array(side * side);
  const rates = new Float32Array(side * side);
  const cameBy = new Uint8Array(side * side);
  /** The search that last wrote each cell, which spares clearing them. */
  const seenBy = new Int32Array(side * side);
  const queue = new CellHeap(totals);
  let searches = 0;

  return <Goal>({ start, costAt, goalAt, isPassable, budgetAt, goals }: Search<Goal>) => {
    const search = ++searches;
    const cellAt = (column: number, row: number): number => (row + half) * side + column + half;
    const lineTo = (column: number, row: number): Point[] => {
      const line: Point[] = [];
      while (column !== 0 || row !== 0) {
        line.push({ x: start.x + column * step, y: start.y + row * step });
        const k = cameBy[cellAt(column, row)];
        column -= DX[k];
        row -= DY[k];
      }
      return smoothed([{ x: start.x, y: start.y }, ...line.reverse()]);
    };
    seenBy[cellAt(0, 0)] = search;
    totals[cellAt(0, 0)] = rates[cellAt(0, 0)] = 0;

    const paths: Path<Goal>[] = [];
    queue.clear();
    queue.raise(cellAt(0, 0));
    while (queue.size > 0 && paths.length < goals) {
      const cell = queue.takeCheapest();
      const column = (cell % side) - half;
      const row = ((cell / side) | 0) - half;
      const total = totals[cell];
      const x = start.x + column * step;
      const y = start.y + row * step;
      const goal = goalAt(x, y);
      if (goal !== undefined) {
        if (!paths.some((path) => path.goal === goal)) paths.push({ goal, cost: total, line: lineTo(column, row) });
        if (!isPassable?.(goal)) continue;
      }
      if (Math.abs(column) === half || Math.abs(row) === half) continue;
      for (let k = 0; k < 8; k++) {
        const neighbour = cell + DY[k] * side + DX[k];
        if (seenBy[neighbour] !== search) {
          seenBy[neighbour] = search;
          rates[neighbour] = costAt(x + DX[k] * step, y + DY[k] * step);
          totals[neighbour] = budgetAt?.(x + DX[k] * step, y + DY[k] * step) ?? Infinity;
        }
        const cost = total + ((rates[cell] + rates[neighbour]) / 2) * step * (k < 4 ? 1 : Math.SQRT2);
        if (!(cost < totals[neighbour])) continue;
        totals[neighbour] = cost;
        cameBy[neighbour] = k;
        queue.raise(neighbour);
      }
    }
    return paths;
  };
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
