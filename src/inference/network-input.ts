import { extentOf } from '../image/crop.ts';
import type { FieldOfView } from '../image/field-of-view.ts';
import type { RgbImage } from '../image/image.ts';
import { pack, resampleRgb } from '../image/resample-rgb.ts';

/** The field of view, black around it, as planar RGB in [0, 1] at the network's side. */
export function networkInput(image: RgbImage, field: FieldOfView, side: number): Float32Array {
  const { crop } = field;
  const { width, height } = extentOf(crop);
  // Averaging whole blocks first keeps the filter short, however large the photograph.
  const block = Math.max(1, Math.floor(Math.min(width, height) / side / 1.5));
  const sums = new Int32Array(3 * Math.ceil(width / block));
  const readRow = (row: number, packed: Float64Array): void => {
    const top = crop.top + row * block;
    sums.fill(0);
    for (let y = Math.max(0, top); y < Math.min(image.height, top + block, crop.top + height); y++) {
      addToBlocks(sums, block, image, field, y);
    }
    packMeans(sums, 1 / block ** 2, packed);
  };
  return withBlue(resampleRgb(readRow, { width: width / block, height: height / block }, side));
}

/** Roughly what a colour photograph has in blue: a veil, and a faint copy of green. */
const blueFor = (green: number): number => Math.min(green, 0.04 + 0.45 * green);

/** A two-colour camera leaves blue empty. The networks scale each channel, and read vessels narrower without one. */
function withBlue(rgb: Float32Array): Float32Array {
  const pixels = rgb.length / 3;
  const [green, blue] = [rgb.subarray(pixels, 2 * pixels), rgb.subarray(2 * pixels)];
  if (blue.every((value) => value === 0)) blue.set(green.map(blueFor));
  return rgb;
}

function addToBlocks(sums: Int32Array, block: number, { width, data }: RgbImage, field: FieldOfView, y: number): void {
  const { left, right, crop } = field;
  const from = Math.max(left[y], crop.left);
  const end = (y * width + Math.min(right[y], crop.left + extentOf(crop).width)) * 3;
  const firstBlock = Math.floor((from - crop.left) / block);
  let blockEnd = (y * width + crop.left + (firstBlock + 1) * block) * 3;
  for (let at = (y * width + from) * 3, out = 3 * firstBlock; at < end; out += 3, blockEnd += 3 * block) {
    let red = 0;
    let green = 0;
    let blue = 0;
    for (const stop = Math.min(end, blockEnd); at < stop; at += 3) {
      red += data[at];
      green += data[at + 1];
      blue += data[at + 2];
    }
    sums[out] += red;
    sums[out + 1] += green;
    sums[out + 2] += blue;
  }
}

function packMeans(sums: Int32Array, share: number, packed: Float64Array): void {
  for (let x = 0, at = 0; x < packed.length; x++, at += 3) {
    packed[x] = pack((sums[at] * share + 0.5) | 0, (sums[at + 1] * share + 0.5) | 0, (sums[at + 2] * share + 0.5) | 0);
  }
}
