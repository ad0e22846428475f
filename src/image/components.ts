import type { Mask, Size } from './image';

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
  const from: number[] = [];
  const to: number[] = [];
  for (let y = 0; y < height; y++) {
    const end = (y + 1) * width;
    let pixel = y * width;
    for (;;) {
      while (pixel + 8 <= end && (words.getInt32(pixel, true) | words.getInt32(pixel + 4, true)) === 0) pixel += 8;
      while (pixel < end && data[pixel] === 0) pixel++;
      if (pixel === end) break;
      from.push(pixel);
      while (pixel < end && data[pixel] !== 0) pixel++;
      to.push(pixel);
    }
    rowStart[y + 1] = from.length;
  }
  return { width, height, rowStart, from: new Int32Array(from), to: new Int32Array(to) };
}

export function findComponents(mask: Mask): Components {
  const runs = findRuns(mask);
  const { width, height, rowStart, from, to } = runs;
  const parent = from.map((_, run) => run);
  const root = (run: number): number => {
    while (parent[run] !== run) run = parent[run] = parent[parent[run]];
    return run;
  };
  for (let y = 1; y < height; y++) {
    let above = rowStart[y - 1];
    let run = rowStart[y];
    while (above < rowStart[y] && run < rowStart[y + 1]) {
      if (from[above] + width <= to[run] && from[run] <= to[above] + width) parent[root(run)] = root(above);
      if (to[above] + width < to[run]) above++;
      else run++;
    }
  }
  const areaOfRoot = new Int32Array(parent.length);
  const roots: number[] = [];
  for (let run = 0; run < parent.length; run++) {
    const top = root(run);
    if (top === run) roots.push(run);
    areaOfRoot[top] += to[run] - from[run];
  }
  roots.sort((a, b) => areaOfRoot[b] - areaOfRoot[a]);
  const rank = new Int32Array(parent.length);
  roots.forEach((run, component) => (rank[run] = component));
  return {
    ...runs,
    componentOfRun: from.map((_, run) => rank[root(run)]),
    areas: roots.map((run) => areaOfRoot[run]),
  };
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
