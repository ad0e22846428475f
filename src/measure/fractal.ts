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
  for (let shift = 1; 1 << shift <= Math.min(runs.width, runs.height) / 4; shift++) levels.push(entropies(runs, shift));
  if (levels.length < 2 || runs.from.length === 0) return undefined;
  const offsets = levels.map((_, i) => i - (levels.length - 1) / 2);
  const fall = (key: keyof FractalDimensions): number =>
    -sum(levels.map((level, i) => level[key] * offsets[i])) / sum(offsets.map((offset) => offset ** 2));
  return { capacity: fall('capacity'), information: fall('information'), correlation: fall('correlation') };
}

/** Rényi's entropies of orders 0, 1 and 2, in bits, of the mask's pixels over boxes of side 2 ** shift. */
function entropies({ width, height, rowStart, from, to }: Runs, shift: number): FractalDimensions {
  const masses = new Int32Array((width >> shift) + 1);
  const touched = new Int32Array(masses.length);
  let [boxes, total, logs, squares] = [0, 0, 0, 0];
  for (let top = 0; top < height; top += 1 << shift) {
    let count = 0;
    for (let y = top; y < Math.min(height, top + (1 << shift)); y++) {
      for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
        for (let x = from[run] - y * width, end = to[run] - y * width; x < end;) {
          const box = x >> shift;
          const next = Math.min(end, (box + 1) << shift);
          if (masses[box] === 0) touched[count++] = box;
          masses[box] += next - x;
          x = next;
        }
      }
    }
    boxes += count;
    for (let i = 0; i < count; i++) {
      const mass = masses[touched[i]];
      masses[touched[i]] = 0;
      total += mass;
      logs += mass < SMALL_LOGS.length ? SMALL_LOGS[mass] : mass * Math.log2(mass);
      squares += mass * mass;
    }
  }
  return {
    capacity: Math.log2(boxes),
    information: Math.log2(total) - logs / total,
    correlation: Math.log2(total ** 2 / squares),
  };
}

const SMALL_LOGS = Float64Array.from({ length: 65 }, (_, mass) => mass && mass * Math.log2(mass));
