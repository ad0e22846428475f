import { InputError } from '../errors.ts';
import type { VesselMasks } from '../image/classes.ts';
import { extentOf } from '../image/crop.ts';
import { findFieldOfView, type FieldOfView } from '../image/field-of-view.ts';
import { emptyMask, type RgbImage } from '../image/image.ts';
import { resample, TRIANGLE } from '../image/resample.ts';
import { networkInput } from './network-input.ts';
import type { Network } from './network.ts';
import { hasBrightVessels } from './polarity.ts';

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
  if (field.hasNeighbour) throw new InputError('The picture holds several photographs. Give each a file of its own.');
  const rgb = networkInput(image, field, side);
  const hasClasses = hasColour(rgb);
  if (!hasClasses && hasBrightVessels(rgb, side)) {
    throw new InputError(
      'The vessels are bright, as in an angiogram. Only colour and red-free photographs are segmented.',
    );
  }
  return { field, side, rgb, hasClasses };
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

/** Masks at the photograph's own size, inside its field of view. The logits are resized first, and cut after. */
export function masksOf({ field, side: networkSide, logits, hasClasses }: Prediction): VesselMasks {
  const { width, height, crop } = field;
  const extent = extentOf(crop);
  const [columns, rows] = [Math.min(networkSide, extent.width), Math.min(networkSide, extent.height)];
  const [artery, vein, vessel] = [0, 1, 2].map((plane) => {
    const data = logits.subarray(plane * networkSide ** 2, (plane + 1) * networkSide ** 2);
    if (columns === networkSide && rows === networkSide) return data;
    return resample({ width: networkSide, height: networkSide, data }, { width: columns, height: rows }, TRIANGLE).data;
  });
  const [xs, columnStart] = placeOnCells(extent.width, columns);
  const [ys, rowStart] = placeOnCells(extent.height, rows);

  const first = emptyMask(field);
  const second = hasClasses ? emptyMask(field) : first;
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0, at = row * columns; column < columns - 1; column++, at++) {
      // Nine cells in ten hold no vessel at any corner.
      if (vessel[at] <= 0 && vessel[at + 1] <= 0 && vessel[at + columns] <= 0 && vessel[at + columns + 1] <= 0)
        continue;
      for (let j = rowStart[row]; j < rowStart[row + 1]; j++) {
        const y = crop.top + j;
        if (y < 0 || y >= height) continue;
        const down = ys[j] - row;
        const end = Math.min(columnStart[column + 1], field.right[y] - crop.left);
        for (let i = Math.max(columnStart[column], field.left[y] - crop.left); i < end; i++) {
          const across = xs[i] - column;
          if (interpolate(vessel, at, columns, across, down) <= 0) continue;
          const a = interpolate(artery, at, columns, across, down);
          const v = interpolate(vein, at, columns, across, down);
          const isCrossing = a > 0 && v > 0;
          if (a > v || isCrossing) first.data[y * width + crop.left + i] = 1;
          if (a <= v || isCrossing) second.data[y * width + crop.left + i] = 1;
        }
      }
    }
  }
  return hasClasses ? { artery: first, vein: second } : { vessel: first };
}

/** Where each pixel of one axis lies among the cells, and the first pixel of each cell. */
function placeOnCells(pixels: number, cells: number): [Float32Array, Int32Array] {
  const positions = Float32Array.from({ length: pixels }, (_, i) =>
    Math.max(0, Math.min(cells - 1, ((i + 0.5) * cells) / pixels - 0.5)),
  );
  const starts = new Int32Array(cells).fill(pixels);
  for (let i = pixels - 1; i >= 0; i--) starts[Math.min(cells - 2, Math.floor(positions[i]))] = i;
  return [positions, starts];
}

function interpolate(plane: Float32Array, at: number, side: number, across: number, down: number): number {
  const upper = plane[at] + (plane[at + 1] - plane[at]) * across;
  const lower = plane[at + side] + (plane[at + side + 1] - plane[at + side]) * across;
  return upper + (lower - upper) * down;
}
