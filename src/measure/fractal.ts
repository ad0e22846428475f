import type { Runs } from '../image/components';
import { sum } from '../statistics';

/** The generalised dimensions D0, D1 and D2. */
export interface FractalDimensions {
  capacity: number;
  information: number;
  correlation: number;
}

/** By boxes of side 2, 4, … up to a quarter of the shorter side. Undefined for an empty or tiny mask. */
export function fractalDimensions(runs: Runs): FractalDimensions | undefined {
  const levels: FractalDimensions[] = [];
  for (let side = 2, boxes = boxesOfTwo(runs); side <= Math.min(runs.width, runs.height) / 4; side *= 2) {
    levels.push(entropies(boxes));
    boxes = doubled(boxes, runs.width);
  }
  if (levels.length < 2 || runs.from.length === 0) return undefined;
  const offsets = levels.map((_, i) => i - (levels.length - 1) / 2);
  const fall = (key: keyof FractalDimensions): number =>
    -sum(levels.map((level, i) => level[key] * offsets[i])) / sum(offsets.map((offset) => offset ** 2));
  return { capacity: fall('capacity'), information: fall('information'), correlation: fall('correlation') };
}

/** The boxes that hold any of a mask, row by row, with the number of its pixels in each. */
interface Boxes {
  rowStart: Int32Array;
  column: Int32Array;
  mass: Int32Array;
}

function boxesOfTwo({ width, height, rowStart, from, to }: Runs): Boxes {
  let most = 0;
  for (let run = 0; run < from.length; run++) most += ((to[run] - from[run]) >> 1) + 2;
  return gather(height, width, most, (y, add) => {
    for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
      const end = to[run] - y * width;
      for (let x = from[run] - y * width; x < end; x = (x | 1) + 1) add(x >> 1, Math.min(end, (x | 1) + 1) - x);
    }
  });
}

function doubled({ rowStart, column, mass }: Boxes, width: number): Boxes {
  return gather(rowStart.length - 1, width, rowStart[rowStart.length - 1], (y, add) => {
    for (let box = rowStart[y]; box < rowStart[y + 1]; box++) add(column[box] >> 1, mass[box]);
  });
}

/** Sums each two rows into one row of boxes. */
function gather(
  rows: number,
  width: number,
  most: number,
  visitRow: (y: number, add: (column: number, mass: number) => void) => void,
): Boxes {
  const rowStart = new Int32Array(Math.ceil(rows / 2) + 1);
  const [column, mass] = [new Int32Array(most), new Int32Array(most)];
  const boxOfColumn = new Int32Array(width).fill(-1);
  let [count, first] = [0, 0];
  const add = (at: number, amount: number): void => {
    if (boxOfColumn[at] < first) column[(boxOfColumn[at] = count++)] = at;
    mass[boxOfColumn[at]] += amount;
  };
  for (let y = 0; y < rows; y++) {
    if (y % 2 === 0) first = count;
    visitRow(y, add);
    rowStart[(y >> 1) + 1] = count;
  }
  return { rowStart, column, mass };
}

/** Rényi's entropies of orders 0, 1 and 2, in bits. */
function entropies({ rowStart, mass }: Boxes): FractalDimensions {
  const count = rowStart[rowStart.length - 1];
  let total = 0;
  let logs = 0;
  let squares = 0;
  for (let box = 0; box < count; box++) {
    total += mass[box];
    logs += mass[box] < SMALL_LOGS.length ? SMALL_LOGS[mass[box]] : mass[box] * Math.log2(mass[box]);
    squares += mass[box] * mass[box];
  }
  return {
    capacity: Math.log2(count),
    information: Math.log2(total) - logs / total,
    correlation: Math.log2(total ** 2 / squares),
  };
}

const SMALL_LOGS = Float64Array.from({ length: 65 }, (_, mass) => mass && mass * Math.log2(mass));
