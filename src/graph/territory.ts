import { findRuns } from '../image/components.ts';
import type { Mask } from '../image/image.ts';
import type { Junction } from './junctions.ts';
import type { VesselGraph } from './vessel-graph.ts';

/** Pixels of a mask, each with the owner of the nearest stretch of centreline. */
export interface Territory {
  pixels: Uint32Array;
  owners: Int32Array;
}

/**
 * Shares a mask out among its centrelines. A side branch gets nothing inside its parent, so swapping it leaves no notch.
 * @param ownerAt The owner of a segment's point, or undefined to leave that point out.
 * A negative owner only holds the others off, and its own share is left unfinished.
 * @param reserved Pixels that no centreline may take or pass.
 */
export function territoryOf(
  mask: Mask,
  { segments }: VesselGraph,
  junctions: Junction[],
  ownerAt: (segment: number, point: number) => number | undefined,
  reserved: number[] = [],
): Territory {
  const { width, height, data } = mask;
  const { from, to } = findRuns(mask);
  const pixels = new Uint32Array(to.reduce((area, end, run) => area + end - from[run], 0));
  const owners = new Int32Array(pixels.length);
  const open = data.slice();
  for (const pixel of reserved) open[pixel] = 0;
  let count = 0;
  let wanted = 0;
  const claim = (pixel: number, owner: number): void => {
    open[pixel] = 0;
    pixels[count] = pixel;
    owners[count++] = owner;
    if (owner >= 0) wanted = count;
  };

  const [head, tail] = [new Int32Array(segments.length), new Int32Array(segments.length)];
  for (const { arms } of junctions) {
    for (const { segment, isStart, inset } of arms.toSorted((a, b) => b.width - a.width).slice(2)) {
      (isStart ? head : tail)[segment] = inset + 1;
    }
  }
  segments.forEach(({ x, y }, segment) => {
    for (let point = head[segment]; point < x.length - tail[segment]; point++) {
      const owner = ownerAt(segment, point);
      const pixel = Math.round(y[point]) * width + Math.round(x[point]);
      if (owner !== undefined && open[pixel]) claim(pixel, owner);
    }
  });

  const lastRow = (height - 1) * width;
  for (let next = 0; next < wanted; next++) {
    const pixel = pixels[next];
    const owner = owners[next];
    const column = pixel % width;
    const left = column > 0 ? pixel - 1 : pixel;
    const right = column < width - 1 ? pixel + 1 : pixel;
    if (open[left]) claim(left, owner);
    if (open[right]) claim(right, owner);
    if (pixel >= width) for (let at = left - width; at <= right - width; at++) if (open[at]) claim(at, owner);
    if (pixel < lastRow) for (let at = left + width; at <= right + width; at++) if (open[at]) claim(at, owner);
  }
  return { pixels: pixels.subarray(0, count), owners: owners.subarray(0, count) };
}
