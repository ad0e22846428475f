import type { RgbImage } from '../image/image';
import { LANCZOS, resample, type Plane } from '../image/resample';
import type { FieldOfView } from './field-of-view';

/** The field of view, black around it, as planar RGB in [0, 1] at the network's side. */
export function networkInput(image: RgbImage, field: FieldOfView, side: number): Float32Array {
  // Averaging whole blocks first keeps the filter short, however large the photograph.
  const block = Math.max(1, Math.floor(field.crop.side / side / 1.5));
  const extent = field.crop.side / block;
  const rgb = new Float32Array(3 * side * side);
  blockSums(image, field, block).forEach((plane, channel) => {
    const { data } = resample(plane, { width: side, height: side }, LANCZOS, { width: extent, height: extent });
    const offset = channel * data.length;
    const scale = 1 / (255 * block * block);
    for (let i = 0; i < data.length; i++) {
      const value = data[i] * scale;
      rgb[offset + i] = value < 0 ? 0 : value > 1 ? 1 : value;
    }
  });
  return rgb;
}

function blockSums({ width, height, data }: RgbImage, { left, right, crop }: FieldOfView, block: number): Plane[] {
  const side = Math.ceil(crop.side / block);
  const [red, green, blue] = [0, 1, 2].map(() => new Float32Array(side * side));
  for (let y = Math.max(0, crop.top); y < Math.min(height, crop.top + crop.side); y++) {
    const from = Math.max(left[y], crop.left);
    const end = (y * width + Math.min(right[y], crop.left + crop.side)) * 3;
    const firstBlock = Math.floor((from - crop.left) / block);
    let out = Math.floor((y - crop.top) / block) * side + firstBlock;
    let blockEnd = (y * width + crop.left + (firstBlock + 1) * block) * 3;
    for (let at = (y * width + from) * 3; at < end; out++, blockEnd += 3 * block) {
      let r = 0;
      let g = 0;
      let b = 0;
      for (const stop = Math.min(end, blockEnd); at < stop; at += 3) {
        r += data[at];
        g += data[at + 1];
        b += data[at + 2];
      }
      red[out] += r;
      green[out] += g;
      blue[out] += b;
    }
  }
  return [red, green, blue].map((sums) => ({ width: side, height: side, data: sums }));
}
