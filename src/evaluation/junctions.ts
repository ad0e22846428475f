import { distance, pointOf, type Point } from '../image/image.ts';
import { sum } from '../statistics.ts';
import type { Pixels } from './distances.ts';

/** Skeleton pixels with three neighbours or more. Those that touch are merged at their centroid. */
export function findJunctions(skeleton: Pixels, width: number): Point[] {
  const neighboursIn = (pixels: Set<number>, pixel: number): number[] => {
    const x = pixel % width;
    const neighbours: number[] = [];
    for (let dy = -width; dy <= width; dy += width) {
      for (let dx = x > 0 ? -1 : 0; dx <= (x < width - 1 ? 1 : 0); dx++) {
        if ((dx || dy) && pixels.has(pixel + dy + dx)) neighbours.push(pixel + dy + dx);
      }
    }
    return neighbours;
  };
  const all = new Set(skeleton);
  const branching = new Set(skeleton.filter((pixel) => neighboursIn(all, pixel).length >= 3));
  const junctions: Point[] = [];
  for (const first of branching) {
    const cluster = new Set([first]);
    for (const pixel of cluster) {
      branching.delete(pixel);
      for (const next of neighboursIn(branching, pixel)) cluster.add(next);
    }
    const points = [...cluster].map((pixel) => pointOf(pixel, width));
    junctions.push({
      x: sum(points.map(({ x }) => x)) / points.length,
      y: sum(points.map(({ y }) => y)) / points.length,
    });
  }
  return junctions;
}

/** The size of the largest one-to-one matching of points no further apart than `tolerance`. */
export function countMatches(predicted: Point[], reference: Point[], tolerance: number): number {
  // Centroids are thirds and fifths, so a pair at exactly the tolerance may compute a hair over it.
  const reach = tolerance + 1e-9;
  const candidates = predicted.map((point) => {
    const near: number[] = [];
    for (let j = 0; j < reference.length; j++) if (distance(point, reference[j]) <= reach) near.push(j);
    return near;
  });
  const partnerOfReference = new Int32Array(reference.length).fill(-1);
  const partnerOfPredicted = new Int32Array(predicted.length).fill(-1);

  // Breadth first: a noisy mask has chains of junctions too long for the call stack.
  const augment = (start: number): boolean => {
    const reachedFrom = new Map<number, number>();
    const queue = [start];
    for (const i of queue) {
      for (const j of candidates[i]) {
        if (reachedFrom.has(j)) continue;
        reachedFrom.set(j, i);
        if (partnerOfReference[j] >= 0) {
          queue.push(partnerOfReference[j]);
          continue;
        }
        for (let free = j, taker = reachedFrom.get(j); taker !== undefined; taker = reachedFrom.get(free)) {
          partnerOfReference[free] = taker;
          [partnerOfPredicted[taker], free] = [free, partnerOfPredicted[taker]];
        }
        return true;
      }
    }
    return false;
  };
  return predicted.filter((_, i) => augment(i)).length;
}
