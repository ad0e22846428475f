import type { Runs } from '../image/components.ts';
import { sum } from '../statistics.ts';

/** The generalised dimensions D0, D1 and D2. */
export interface FractalDimensions {
  capacity: number;
  information: number;
  correlation: number;
}

/** By boxes of side 2, 4, … up to a quarter of the shorter side. Undefined for an empty or tiny mask. */
export function fractalDimensions(runs: Runs): FractalDimensions | undefined {
  const count = Math.floor(Math.log2(Math.min(runs.width, runs.height) / 4));
  if (count < 2 || runs.from.length === 0) return undefined;
  const levels = countBoxes(runs, count).map((level) => level.entropies());
  const offsets = levels.map((_, i) => i - (levels.length - 1) / 2);
  const fall = (key: keyof FractalDimensions): number =>
    -sum(levels.map((level, i) => level[key] * offsets[i])) / sum(offsets.map((offset) => offset ** 2));
  return { capacity: fall('capacity'), information: fall('information'), correlation: fall('correlation') };
}

/** Goes down the mask once. Each finished row of boxes pours into the row of the next size. */
function countBoxes({ width, height, rowStart, from, to }: Runs, count: number): Level[] {
  const levels = Array.from({ length: count }, (_, i) => new Level((width >> (i + 1)) + 1));
  const [smallest] = levels;
  for (let y = 0; y < height; y++) {
    for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
      const end = to[run] - y * width;
      for (let x = from[run] - y * width; x < end; x = (x | 1) + 1)
        smallest.add(x >> 1, Math.min(end, (x | 1) + 1) - x);
    }
    for (let i = 0; i < count && ((y + 1) % (2 << i) === 0 || y === height - 1); i++)
      levels[i].endRow(levels.at(i + 1));
  }
  return levels;
}

/** The boxes of one size: the row being filled, and totals over the rows before it. */
class Level {
  private readonly masses: Int32Array;
  private readonly filled: Int32Array;
  private filledCount = 0;
  private readonly totals = { boxes: 0, mass: 0, logs: 0, squares: 0 };

  constructor(columns: number) {
    this.masses = new Int32Array(columns);
    this.filled = new Int32Array(columns + 1);
  }

  add(column: number, mass: number): void {
    this.filled[this.filledCount] = column;
    this.filledCount += Number(this.masses[column] === 0);
    this.masses[column] += mass;
  }

  endRow(larger?: Level): void {
    const { masses, filled, totals } = this;
    for (let i = 0; i < this.filledCount; i++) {
      const mass = masses[filled[i]];
      masses[filled[i]] = 0;
      larger?.add(filled[i] >> 1, mass);
      totals.mass += mass;
      totals.logs += mass < SMALL_LOGS.length ? SMALL_LOGS[mass] : mass * Math.log2(mass);
      totals.squares += mass * mass;
    }
    totals.boxes += this.filledCount;
    this.filledCount = 0;
  }

  /** Rényi's entropies of orders 0, 1 and 2, in bits. */
  entropies(): FractalDimensions {
    const { boxes, mass, logs, squares } = this.totals;
    return {
      capacity: Math.log2(boxes),
      information: Math.log2(mass) - logs / mass,
      correlation: Math.log2(mass ** 2 / squares),
    };
  }
}

const SMALL_LOGS = Float64Array.from({ length: 65 }, (_, mass) => mass && mass * Math.log2(mass));
