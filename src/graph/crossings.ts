import { distance, norm, valueAt, type Mask, type Point } from '../image/image.ts';
import type { VesselGraph } from './vessel-graph.ts';

interface Passage extends Point {
  reach: number;
}

/**
 * Where an artery and a vein pass through each other: both centrelines enter the other class and leave it again.
 * A vessel that only changes class, or two that brush, make no crossing.
 */
export function findCrossings(arteries: VesselGraph, veins: VesselGraph, arteryMask: Mask, veinMask: Mask): Point[] {
  const veinPassages = passagesThrough(veins, arteryMask);
  const crossings: Point[] = [];
  for (const artery of passagesThrough(arteries, veinMask)) {
    const vein = veinPassages.find((other) => distance(artery, other) <= Math.max(artery.reach, other.reach));
    if (!vein || crossings.some((known) => distance(known, artery) <= artery.reach + vein.reach)) continue;
    const [x, y] = [(artery.x + vein.x) / 2, (artery.y + vein.y) / 2];
    // Where the overlap bends, the point between the two may lie on neither vessel.
    crossings.push(valueAt(arteryMask, x, y) && valueAt(veinMask, x, y) ? { x, y } : { x: artery.x, y: artery.y });
  }
  return crossings;
}

function passagesThrough({ nodes, segments }: VesselGraph, other: Mask): Passage[] {
  const passages: Passage[] = [];
  for (const { x, y, from, to } of segments) {
    for (let i = 0; i < x.length; i++) {
      if (!valueAt(other, x[i], y[i])) continue;
      const first = i;
      while (i + 1 < x.length && valueAt(other, x[i + 1], y[i + 1])) i++;
      const startsInside = first === 0 && nodes[from].segments.length === 1;
      const endsInside = i === x.length - 1 && nodes[to].segments.length === 1;
      if (startsInside || endsInside) continue;
      const middle = (first + i) >> 1;
      passages.push({ x: x[middle], y: y[middle], reach: norm(x[i] - x[first], y[i] - y[first]) / 2 + 2 });
    }
  }
  return passages;
}
