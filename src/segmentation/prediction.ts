import type { VesselMasks } from '../classes';
import { InputError } from '../errors';
import { emptyMask, type Point, type RgbImage } from '../image/image';
import { resample, TRIANGLE } from '../image/resample';
import { findFieldOfView, type Crop, type FieldOfView } from './field-of-view';
import type { Network } from './network';
import { networkInput } from './network-input';

/** A vessel network's output over the field's crop. */
export interface Prediction {
  field: FieldOfView;
  side: number;
  /** Three planes of side × side: artery, vein, any vessel. */
  logits: Float32Array;
  /** False for a red-free photograph, where arteries cannot be told from veins. */
  hasClasses: boolean;
}

/** What a network needs of a photograph. Both networks of a comparison take the same one. */
export interface PreparedPhotograph extends Omit<Prediction, 'logits'> {
  rgb: Float32Array;
}

export function prepare(image: RgbImage, side: number): PreparedPhotograph {
  const field = findFieldOfView(image);
  const rgb = networkInput(image, field, side);
  return { field, side, rgb, hasClasses: hasColour(rgb) };
}

export async function predict({ rgb, ...geometry }: PreparedPhotograph, network: Network): Promise<Prediction> {
  const logits = await network.run(rgb);
  if (logits.length !== rgb.length) {
    throw new InputError('The network must give three planes of logits at its own size: artery, vein, any vessel.');
  }
  return { ...geometry, logits };
}

/** Red-free photographs are stored as grey, or as one tint: their channels rise and fall as one. */
function hasColour(rgb: Float32Array): boolean {
  const pixels = rgb.length / 3;
  let [rr, gg, rg] = [0, 0, 0];
  for (let i = 0; i < pixels; i += 17) {
    const [red, green] = [rgb[i], rgb[pixels + i]];
    rr += red * red;
    gg += green * green;
    rg += red * green;
  }
  return rr > 0.04 * gg && (rg * rg) / (rr * gg) < 0.9998;
}

/** From a position on a network's grid of the given side to the photograph. */
export function toPhotograph({ x, y }: Point, crop: Crop, side: number): Point {
  const scale = crop.side / side;
  return { x: crop.left + (x + 0.5) * scale - 0.5, y: crop.top + (y + 0.5) * scale - 0.5 };
}

export function toNetwork({ x, y }: Point, crop: Crop, side: number): Point {
  const scale = side / crop.side;
  return { x: (x - crop.left + 0.5) * scale - 0.5, y: (y - crop.top + 0.5) * scale - 0.5 };
}

/** Masks at the photograph's own size, inside its field of view. The logits are resized first, and cut after. */
export function masksOf({ field, side: networkSide, logits, hasClasses }: Prediction): VesselMasks {
  const { width, height, crop } = field;
  const side = Math.min(networkSide, crop.side);
  const [artery, vein, vessel] = [0, 1, 2].map((plane) => {
    const data = logits.subarray(plane * networkSide ** 2, (plane + 1) * networkSide ** 2);
    if (side === networkSide) return data;
    return resample({ width: networkSide, height: networkSide, data }, { width: side, height: side }, TRIANGLE).data;
  });

  const positions = Float32Array.from({ length: crop.side }, (_, i) =>
    Math.max(0, Math.min(side - 1, ((i + 0.5) * side) / crop.side - 0.5)),
  );
  const cellOf = (i: number): number => Math.min(side - 2, Math.floor(positions[i]));
  const cellStart = new Int32Array(side).fill(crop.side);
  for (let i = crop.side - 1; i >= 0; i--) cellStart[cellOf(i)] = i;

  const first = emptyMask(field);
  const second = hasClasses ? emptyMask(field) : first;
  for (let row = 0; row < side - 1; row++) {
    for (let column = 0, at = row * side; column < side - 1; column++, at++) {
      // Nine cells in ten hold no vessel at any corner.
      if (vessel[at] <= 0 && vessel[at + 1] <= 0 && vessel[at + side] <= 0 && vessel[at + side + 1] <= 0) continue;
      for (let j = cellStart[row]; j < cellStart[row + 1]; j++) {
        const y = crop.top + j;
        if (y < 0 || y >= height) continue;
        const down = positions[j] - row;
        const end = Math.min(cellStart[column + 1], field.right[y] - crop.left);
        for (let i = Math.max(cellStart[column], field.left[y] - crop.left); i < end; i++) {
          const across = positions[i] - column;
          if (interpolate(vessel, at, side, across, down) <= 0) continue;
          const a = interpolate(artery, at, side, across, down);
          const v = interpolate(vein, at, side, across, down);
          const isCrossing = a > 0 && v > 0;
          if (a > v || isCrossing) first.data[y * width + crop.left + i] = 1;
          if (a <= v || isCrossing) second.data[y * width + crop.left + i] = 1;
        }
      }
    }
  }
  return hasClasses ? { artery: first, vein: second } : { vessel: first };
}

function interpolate(plane: Float32Array, at: number, side: number, across: number, down: number): number {
  const upper = plane[at] + (plane[at + 1] - plane[at]) * across;
  const lower = plane[at + side] + (plane[at + side + 1] - plane[at + side]) * across;
  return upper + (lower - upper) * down;
}
