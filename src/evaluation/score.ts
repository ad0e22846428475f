import { InputError } from '../errors.ts';
import { mapClasses, sizeOf, unionOf, type VesselMasks } from '../image/classes.ts';
import { findComponents } from '../image/components.ts';
import { binary, emptyMask, type Mask, type Size } from '../image/image.ts';
import { compareMasks, pieceScores, type Scores } from './metrics.ts';

export const SCORED_CLASSES = ['artery', 'vein', 'combined'] as const;
export type ScoredClass = (typeof SCORED_CLASSES)[number];

/** Artery and vein are absent if either side does not tell them apart. */
export type PictureScores = Partial<Record<ScoredClass, Scores>> & { combined: Scores };

/**
 * Scores masks against a reference, such as one from `masksFromLabels`.
 * The reference's vessels of unknown class are left out for artery and vein, and counted for combined.
 * Pieces are counted in the masks as they are.
 * @param side Score on a square of this side, as the paper does at 512. By default both must have the same size.
 */
export function scoreMasks(predicted: VesselMasks, reference: VesselMasks, side?: number): PictureScores {
  if (side !== undefined) {
    const square = (masks: VesselMasks): VesselMasks =>
      mapClasses(masks, (mask) => resizeMask(mask, { width: side, height: side }));
    return scoreMasks(square(predicted), square(reference));
  }
  const [ours, theirs] = [predicted, reference].map(sizeOf).map(({ width, height }) => `${width} × ${height}`);
  if (ours !== theirs) throw new InputError(`The prediction has ${ours} pixels and the reference ${theirs}.`);

  [predicted, reference] = [predicted, reference].map((masks) => mapClasses(masks, binary));
  const combined = compareMasks(unionOf(predicted), unionOf(reference));
  if (!(predicted.artery && predicted.vein && reference.artery && reference.vein)) return { combined };
  const score = (mask: Mask, truth: Mask): Scores => ({
    ...compareMasks(without(mask, reference.vessel), truth),
    // Cutting the unknown vessels out would split a whole tree.
    ...pieceScores(findComponents(mask), findComponents(truth)),
  });
  return { artery: score(predicted.artery, reference.artery), vein: score(predicted.vein, reference.vein), combined };
}

/** Nearest neighbour on pixel centres, as Pillow. */
export function resizeMask({ width, height, data }: Mask, size: Size): Mask {
  const resized = emptyMask(size);
  const columns = Int32Array.from({ length: size.width }, (_, x) => ((x + 0.5) * width) / size.width);
  for (let y = 0, at = 0; y < size.height; y++) {
    const row = Math.floor(((y + 0.5) * height) / size.height) * width;
    for (const column of columns) resized.data[at++] = data[row + column];
  }
  return resized;
}

function without(mask: Mask, unknown?: Mask): Mask {
  if (!unknown) return mask;
  const data = mask.data.slice();
  for (let at = 0; at < data.length; at++) data[at] &= ~unknown.data[at];
  return { ...mask, data };
}
