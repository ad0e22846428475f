import { InputError } from '../errors.ts';
import { toEightBits } from '../image/depth.ts';
import type { RgbImage } from '../image/image.ts';
import type { Dataset } from './dataset.ts';
import type { Frame } from './frames.ts';

/** The one place where stored values become 8-bit RGB, for display and for the networks alike. */
export function frameToRgb(frame: Frame, dataset: Dataset): RgbImage {
  const { width, height, samples } = frame;
  const model = dataset.text('PhotometricInterpretation') ?? 'RGB';
  if (
    !/^(RGB|MONOCHROME[12]|YBR_(FULL|FULL_422|ICT|RCT))$/.test(model) ||
    dataset.number('PixelRepresentation') === 1
  ) {
    throw new InputError(
      `Pixels stored as ${model}${dataset.number('PixelRepresentation') ? ' with a sign' : ''} are not supported.`,
    );
  }
  const values = frame.values instanceof Uint16Array ? toEightBits(storedBits(frame.values, dataset)) : frame.values;
  if (model === 'MONOCHROME1') for (let i = 0; i < values.length; i++) values[i] = 255 - values[i];
  const isInterleaved = samples === 3 && !frame.isPlanar && !frame.isSubsampled;
  const data = isInterleaved ? values : interleave(values, frame);
  if (samples === 3 && model.startsWith('YBR_FULL') && !frame.isRgb) convertYbr(data);
  return { width, height, data };
}

/** PS3.5 8.1.1: the bits outside Bits Stored may hold anything. */
function storedBits(values: Uint16Array, dataset: Dataset): Uint16Array {
  const bits = Math.min(16, dataset.number('BitsStored') || 16);
  const unused = Math.max(0, (dataset.number('HighBit') ?? 0) + 1 - bits);
  return bits === 16 ? values : values.map((value) => (value >> unused) & ((1 << bits) - 1));
}

function interleave(values: Uint8Array, { width, height, samples, isSubsampled }: Frame): Uint8Array {
  const pixels = width * height;
  const plane = samples === 3 ? pixels : 0;
  const data = new Uint8Array(pixels * 3);
  for (let i = 0; i < pixels; i++) {
    const pair = (i >> 1) * 4;
    data[3 * i] = values[isSubsampled ? pair + (i & 1) : i];
    data[3 * i + 1] = values[isSubsampled ? pair + 2 : plane + i];
    data[3 * i + 2] = values[isSubsampled ? pair + 3 : 2 * plane + i];
  }
  return data;
}

/** PS3.3 C.7.6.3.1.2. */
function convertYbr(data: Uint8Array): void {
  const clamped = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  for (let at = 0; at < data.length; at += 3) {
    const luma = data[at];
    const blue = data[at + 1] - 128;
    const red = data[at + 2] - 128;
    clamped[at] = luma + 1.402 * red;
    clamped[at + 1] = luma - 0.344136 * blue - 0.714136 * red;
    clamped[at + 2] = luma + 1.772 * blue;
  }
}
