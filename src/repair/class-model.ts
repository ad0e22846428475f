import { directionFrom, mismatch, type Arm, type Junction } from '../graph/junctions.ts';
import type { Disc } from '../image/geometry.ts';
import { distance } from '../image/image.ts';
import { propagateBeliefs, type Factor } from './beliefs.ts';
import type { Pieces } from './pieces.ts';

// Costs are in units of vessel that the network classes with its typical confidence.
/** For a change of class along a vessel, for each unit of its width. */
const CHANGE_COST = 12;
/** For a vessel that starts or stops on one of the other class, for each unit of its width. */
const END_COST = 4;
/** For a turn of one radian within a junction. */
const TURN_COST = 4;
/** For a third arm of one class. Four cost four times as much: vessels of one class do not cross. */
const FORK_COST = 1.5;

/** In disc radii. Nearer than this, trunks overlap so much that their junctions say nothing. */
const TRUNK_OVERLAP_RADII = 2;
const MAX_ARMS = 6;

/** For each piece, how much better the whole graph is explained with it as an artery than as a vein. */
export function classBeliefs({ pieces, junctions }: Pieces, unit: number, disc?: Disc): Float64Array {
  const factors: Factor[] = [];
  pieces.forEach((piece, i) => {
    if (pieces[i + 1]?.segment !== piece.segment) return;
    const cost = CHANGE_COST * Math.min(piece.width, pieces[i + 1].width);
    factors.push({ variables: [i, i + 1], costs: Float32Array.of(0, cost, cost, 0) });
  });
  for (const junction of junctions) {
    const variables = junction.pieces;
    if (variables.length > MAX_ARMS || new Set(variables).size < variables.length) continue;
    if (disc && distance(junction, disc) < TRUNK_OVERLAP_RADII * disc.radius) continue;
    factors.push({ variables, costs: junctionCosts(junction, unit, disc) });
  }
  return propagateBeliefs(
    pieces.map(({ lean, length }) => lean * Math.abs(lean) * length),
    factors.filter(({ variables }) => !variables.some((i) => pieces[i].isDouble)),
  );
}

function junctionCosts(junction: Junction, unit: number, disc?: Disc): Float32Array {
  const { arms } = junction;
  const outward = directionFrom(disc ?? junction, junction);
  // A vessel may fade out under another, but seldom springs from one.
  const endCost = ({ width, direction }: Arm): number =>
    END_COST * (width / unit) * (1 + (direction.x * outward.x + direction.y * outward.y) / 2);
  const mismatches = arms.map((a, i) => arms.slice(0, i).map((b) => mismatch(a, b)));

  const costOfClass = (members: number): number => {
    let [count, last, best] = [0, 0, Infinity];
    for (let i = 0; i < arms.length; i++) {
      if (!((members >> i) & 1)) continue;
      count++;
      last = i;
      for (let j = 0; j < i; j++) if ((members >> j) & 1) best = Math.min(best, mismatches[i][j]);
    }
    if (count < 2) return count * endCost(arms[last]);
    return TURN_COST * best ** 2 + FORK_COST * (count - 2) ** 2;
  };
  const all = (1 << arms.length) - 1;
  return new Float32Array(all + 1).map((_, arteries) => costOfClass(arteries) + costOfClass(all - arteries));
}
