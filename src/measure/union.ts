import type { Runs } from '../image/components.ts';

export function unionOfRuns(a: Runs, b: Runs): Runs {
  const { width, height } = a;
  const rowStart = new Int32Array(height + 1);
  const [from, to] = [0, 1].map(() => new Int32Array(a.from.length + b.from.length));
  let count = 0;
  for (let y = 0, i = 0, j = 0; y < height; y++) {
    while (i < a.rowStart[y + 1] || j < b.rowStart[y + 1]) {
      const takesA = j === b.rowStart[y + 1] || (i < a.rowStart[y + 1] && a.from[i] <= b.from[j]);
      const start = takesA ? a.from[i] : b.from[j];
      const end = takesA ? a.to[i++] : b.to[j++];
      if (count === rowStart[y] || start > to[count - 1]) from[count++] = start;
      to[count - 1] = Math.max(to[count - 1], end);
    }
    rowStart[y + 1] = count;
  }
  return { width, height, rowStart, from: from.subarray(0, count), to: to.subarray(0, count) };
}
