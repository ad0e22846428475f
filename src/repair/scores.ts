import { extentOf, toNetwork, toPhotograph } from '../image/crop.ts';
import { isInField, type FieldOfView } from '../image/field-of-view.ts';
import { pointOf } from '../image/image.ts';
import type { Prediction } from '../inference/prediction.ts';
import { median } from '../statistics.ts';
import { Blocks } from './blocks.ts';

/**
 * A network's output at positions in the photograph. It is measured against the same picture's typical logits,
 * so that it means the same for timid weights as for bold ones.
 */
export interface NetworkScores {
  field: FieldOfView;
  /** The picture's scale: 1/512 of the field of view, in pixels. All lengths in the repair are multiples of it. */
  unit: number;
  blocks: Blocks;
  /** 0 at the threshold, 1 in typical background, below 0 in a vessel, and Infinity outside the field. */
  absenceAt(x: number, y: number): number;
  /** 1 in a typical artery, -1 in a typical vein. */
  leanAt(x: number, y: number): number;
}

const SAMPLE_STRIDE = 37;

export function scoresOf({ field, side, logits }: Prediction): NetworkScores {
  const [artery, vein, vessel] = [0, 1, 2].map((plane) => logits.subarray(plane * side ** 2, (plane + 1) * side ** 2));
  const absences: number[] = [];
  const leans: number[] = [];
  for (let at = 0; at < vessel.length; at += SAMPLE_STRIDE) {
    // Background is plentiful, so fewer samples of it will do.
    if (vessel[at] <= 0 && at % 8 !== 0) continue;
    const { x, y } = toPhotograph(pointOf(at, side), field.crop, side);
    if (!isInField(field, x, y)) continue;
    if (vessel[at] > 0) leans.push(Math.abs(artery[at] - vein[at]));
    else absences.push(-vessel[at]);
  }
  const [typicalAbsence, typicalLean] = [median(absences) || 1, median(leans) || 1];

  const origin = toNetwork({ x: 0, y: 0 }, field.crop, side);
  const extent = extentOf(field.crop);
  const [across, down] = [side / extent.width, side / extent.height];
  const cellOf = (position: number): number => Math.max(0, Math.min(side - 1, (position + 0.5) | 0));
  const indexOf = (x: number, y: number): number => cellOf(origin.y + y * down) * side + cellOf(origin.x + x * across);
  const unit = field.crop.side / 512;
  return {
    field,
    unit,
    blocks: new Blocks(field, unit),
    absenceAt: (x, y) => (isInField(field, x, y) ? -vessel[indexOf(x, y)] / typicalAbsence : Infinity),
    leanAt(x, y) {
      const at = indexOf(x, y);
      return (artery[at] - vein[at]) / typicalLean;
    },
  };
}
