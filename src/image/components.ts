import type { Mask, Size } from './image.ts';

/** A mask's horizontal stretches of set pixels. Vessels are sparse, so these are cheaper to walk than pixels. */
export interface Runs extends Size {
  /** Row y holds runs rowStart[y] to rowStart[y + 1] - 1. */
  rowStart: Int32Array;
  /** First pixel of each run, as y * width + x. */
  from: Int32Array;
  /** One past its last pixel. */
  to: Int32Array;
}

/** The 8-connected pieces of a mask, numbered from 0 by falling area. */
export interface Components extends Runs {
  componentOfRun: Int32Array;
  areas: number[];
}

export function findRuns({ width, height, data }: Mask): Runs {
  const words = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const rowStart = new Int32Array(height + 1);
  let [from, to]: Int32Array[] = [new Int32Array(), new Int32Array()];
  let count = 0;
  for (let y = 0; y < height; y++) {
    if (count + width > from.length) [from, to] = [from, to].map((ends) => resized(ends, 2 * count + 8 * width));
    rowStart[y + 1] = count = findRunsInRow(data, words, y * width, (y + 1) * width, from, to, count);
  }
  return { width, height, rowStart, from: from.slice(0, count), to: to.slice(0, count) };
}

export function resized(values: Int32Array, length: number): Int32Array {
  const longer = new Int32Array(length);
  longer.set(values);
  return longer;
}

/** Returns the new count of runs. */
function findRunsInRow(
  data: Uint8Array,
  words: DataView,
  pixel: number,
  end: number,
  from: Int32Array,
  to: Int32Array,
  count: number,
): number {
  for (;;) {
    // Eight pixels at a time: as a double, they are zero only if each is.
    while (pixel + 8 <= end && words.getFloat64(pixel, true) === 0) pixel += 8;
    while (pixel < end && data[pixel] === 0) pixel++;
    if (pixel === end) return count;
    from[count] = pixel;
    while (pixel < end && data[pixel] !== 0) pixel++;
    to[count++] = pixel;
  }
}

export function paintRuns({ data }: Mask, { from, to }: Runs): void {
  for (let run = 0; run < from.length; run++) for (let pixel = from[run]; pixel < to[run]; pixel++) data[pixel] = 1;
}

export function findComponents(mask: Mask): Components {
  const runs = findRuns(mask);
  const { from, to } = runs;
  const componentOfRun = linkRuns(runs);
  const areas: number[] = [];
  for (let run = 0; run < from.length; run++) {
    const earlier = componentOfRun[run];
    componentOfRun[run] = earlier === run ? areas.push(0) - 1 : componentOfRun[earlier];
    areas[componentOfRun[run]] += to[run] - from[run];
  }
  const order = [...areas.keys()].sort((a, b) => areas[b] - areas[a]);
  const rank = new Int32Array(order.length);
  order.forEach((component, place) => (rank[component] = place));
  for (let run = 0; run < from.length; run++) componentOfRun[run] = rank[componentOfRun[run]];
  return { ...runs, componentOfRun, areas: order.map((component) => areas[component]) };
}

/** For each run an earlier one of its component, or itself if it is the first. */
function linkRuns(runs: Runs): Int32Array {
  const parent = new Int32Array(runs.from.length);
  for (let run = 0; run < parent.length; run++) parent[run] = run;
  forEachContact(runs, runs, 1, (above, below) => {
    const a = rootOf(parent, above);
    const b = rootOf(parent, below);
    parent[Math.max(a, b)] = Math.min(a, b);
  });
  return parent;
}

/** Visits each run of `a` with each run of `b` that lies `rowsDown` below it and overlaps or touches its columns. */
export function forEachContact(a: Runs, b: Runs, rowsDown: number, visit: (ofA: number, ofB: number) => void): void {
  const shift = rowsDown * a.width;
  for (let y = Math.max(0, -rowsDown); y < a.height - Math.max(0, rowsDown); y++) {
    const endOfA = a.rowStart[y + 1];
    const endOfB = b.rowStart[y + rowsDown + 1];
    for (let i = a.rowStart[y], j = b.rowStart[y + rowsDown]; i < endOfA && j < endOfB;) {
      if (a.from[i] + shift <= b.to[j] && b.from[j] <= a.to[i] + shift) visit(i, j);
      if (a.to[i] + shift < b.to[j]) i++;
      else j++;
    }
  }
}

function rootOf(parent: Int32Array, run: number): number {
  while (parent[run] !== run) run = parent[run] = parent[parent[run]];
  return run;
}

/** The component that holds a pixel, or undefined on the background. */
export function componentAt(components: Components, pixel: number): number | undefined {
  const { width, rowStart, from, to, componentOfRun } = components;
  const y = Math.floor(pixel / width);
  for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
    if (pixel < to[run]) return pixel >= from[run] ? componentOfRun[run] : undefined;
  }
  return undefined;
}

export function pixelsOfComponent(components: Components, component: number): Uint32Array {
  const pixels = new Uint32Array(components.areas[component]);
  let count = 0;
  components.componentOfRun.forEach((owner, run) => {
    if (owner !== component) return;
    for (let pixel = components.from[run]; pixel < components.to[run]; pixel++) pixels[count++] = pixel;
  });
  return pixels;
}
