import { PAPER_SIDE } from '../../src/evaluation/metrics.ts';
import { scoreMasks, type PictureScores } from '../../src/evaluation/score.ts';
import { pointsOf } from '../../src/graph/junctions.ts';
import { buildVesselGraph } from '../../src/graph/vessel-graph.ts';
import { unionOf, type VesselMasks } from '../../src/image/classes.ts';
import { distance, valueAt, type Mask, type Point } from '../../src/image/image.ts';
import { masksOf } from '../../src/inference/prediction.ts';
import { repairMasks } from '../../src/repair/repair.ts';
import { sum } from '../../src/statistics.ts';
import type { Seen } from './predictions.ts';

/** So many of so many. */
export type Tally = [hits: number, total: number];

export interface RepairScores {
  plain: PictureScores;
  repaired: PictureScores;
  /** Length of bridge over what the network took for background, and how much of it is near a reference vessel. */
  bridged: Tally;
  /** The first doubts, and points all along the centrelines: how many have the wrong class or no vessel at all. */
  doubted: Tally;
  anywhere: Tally;
}

const FIRST_DOUBTS = 10;

export function scoreRepair({ prediction, disc }: Seen, reference: VesselMasks): RepairScores {
  const plain = masksOf(prediction);
  const { masks, repairs, doubts } = repairMasks(prediction, plain, disc);
  const [plainVessels, vessels, trueVessels] = [plain, masks, reference].map(unionOf);
  const tolerance = (2 * Math.max(vessels.width, vessels.height)) / PAPER_SIDE;

  const steps = repairs
    .filter(({ kind }) => kind === 'bridge')
    .flatMap(({ line }) => line.slice(1).map((point, i) => ({ ...point, length: distance(line[i], point) })))
    .filter(({ x, y }) => !valueAt(plainVessels, x, y));
  const lengthOf = (some: typeof steps): number => sum(some.map(({ length }) => length));

  const isWrong = (point: Point): boolean => {
    if (!valueAt(vessels, point.x, point.y)) return isNear(trueVessels, point, tolerance);
    const agrees = (name: 'artery' | 'vein'): boolean =>
      isNear(masks[name], point, 0) && isNear(reference[name], point, tolerance);
    return !agrees('artery') && !agrees('vein') && !isNear(reference.vessel, point, tolerance);
  };
  const wrongAmong = (points: Point[]): Tally => [points.filter(isWrong).length, points.length];
  const centrelines = buildVesselGraph(vessels).segments.flatMap((segment) => pointsOf(segment));

  return {
    plain: scoreMasks(plain, reference),
    repaired: scoreMasks(masks, reference),
    bridged: [lengthOf(steps.filter((step) => isNear(trueVessels, step, tolerance))), lengthOf(steps)],
    doubted: wrongAmong(doubts.slice(0, FIRST_DOUBTS).map(({ place }) => place)),
    anywhere: wrongAmong(centrelines.filter((_, i) => i % 10 === 0)),
  };
}

function isNear(mask: Mask | undefined, { x, y }: Point, tolerance: number): boolean {
  for (let dy = -Math.floor(tolerance); mask && dy <= tolerance; dy++) {
    const half = Math.floor(Math.sqrt(tolerance ** 2 - dy ** 2));
    for (let dx = -half; dx <= half; dx++) if (valueAt(mask, x + dx, y + dy)) return true;
  }
  return false;
}
