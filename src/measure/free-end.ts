import { valueAt, type Mask } from '../image/image.ts';
import type { CurvePoint } from './curve.ts';

/** In radii of the vessel, from the last point of its axis. */
const SEARCH = 2;

/**
 * Follows a vessel's bend on to where it ends: the centre of a rounded tip, or the very end of one cut off square.
 * Thinning stops anywhere near the tip, and a pixel at each end moves the arc over chord of a short bend by 1%.
 * @param sense 1 to go on along the tangent, -1 to go back.
 */
export function freeEnd(last: CurvePoint, sense: number, radius: number, mask: Mask): CurvePoint {
  const { x, y, dx, dy, curvature } = last;
  const far = SEARCH * radius + 2;
  const bendAt = (along: number): number => (curvature * along * along) / 2;
  const placeAt = (along: number) => ({
    x: x + sense * dx * along - dy * bendAt(along),
    y: y + sense * dy * along + dx * bendAt(along),
  });

  // For each pixel ahead, how far the axis must run for either kind of tip to cover it.
  const round: Sample = { set: [], clear: [] };
  const square: Sample = { set: [], clear: [] };
  const tip = placeAt(far);
  for (let row = Math.ceil(Math.min(y, tip.y) - radius); row <= Math.max(y, tip.y) + radius; row++) {
    for (let column = Math.ceil(Math.min(x, tip.x) - radius); column <= Math.max(x, tip.x) + radius; column++) {
      const ahead = sense * ((column - x) * dx + (row - y) * dy);
      const aside = (row - y) * dx - (column - x) * dy - bendAt(ahead);
      if (ahead < 0 || ahead > far || Math.abs(aside) > 0.9 * radius) continue;
      const along = ahead * (1 + curvature * aside);
      const isSet = valueAt(mask, column, row);
      (isSet ? round.set : round.clear).push(along - Math.sqrt(radius * radius - aside * aside));
      (isSet ? square.set : square.clear).push(along);
    }
  }
  const [asRound, asSquare] = [round, square].map(bestCut);
  // Vessels are round-ended, so a square end must fit clearly better.
  const { reach } = asSquare.misfit + 0.5 < 0.6 * asRound.misfit ? asSquare : asRound;
  const end = placeAt(Math.max(0, reach));
  return { x: end.x, y: end.y, dx, dy, curvature };
}

interface Sample {
  set: number[];
  clear: number[];
}

/** The reach that covers as many pixels as are set, and by how much those on the wrong side of it miss. */
function bestCut({ set, clear }: Sample): { reach: number; misfit: number } {
  if (set.length === 0 || clear.length === 0) return { reach: 0, misfit: Infinity };
  const sorted = new Float64Array(set.concat(clear)).sort();
  const reach = (sorted[set.length - 1] + sorted[set.length]) / 2;
  let misfit = 0;
  for (const value of set) misfit += Math.max(0, value - reach);
  for (const value of clear) misfit += Math.max(0, reach - value);
  return { reach, misfit };
}
