import dicomParser, { type Element } from 'dicom-parser';
import { InputError } from '../errors.ts';
import { requireSupportedSize, type Size } from '../image/image.ts';
import { decompress, type DecodedFrame } from './codecs.ts';
import type { Dataset } from './dataset.ts';

const BIG_ENDIAN = '1.2.840.10008.1.2.2';

/** One frame's stored values, in the file's own colour model unless `isRgb`. */
export interface Frame extends Size, Omit<DecodedFrame, 'bytes'> {
  values: Uint8Array | Uint16Array;
  samples: number;
  /** Two pixels share their chroma, as Y Y Cb Cr. */
  isSubsampled: boolean;
}

/** @param frame Counted from 1, as in DICOM. */
export async function readFrame(dataset: Dataset, frame: number): Promise<Frame> {
  const element = dataset.element('PixelData');
  if (!element?.length) throw new InputError('The file has no pixel data.');
  const size = { width: dataset.number('Columns') ?? 0, height: dataset.number('Rows') ?? 0 };
  const frames = dataset.number('NumberOfFrames') || 1;
  if (!(frame >= 1 && frame <= frames)) throw new InputError(`The file has no frame ${frame}: it has ${frames}.`);
  const samples = dataset.number('SamplesPerPixel') ?? 1;
  const bits = dataset.number('BitsAllocated') ?? 8;
  if (![1, 8, 16].includes(bits) || ![1, 3].includes(samples)) {
    throw new InputError(`Pixels of ${samples} samples with ${bits} bits each are not supported.`);
  }
  const pixels = size.width * size.height;
  const model = dataset.text('PhotometricInterpretation');
  const isSubsampled = !element.encapsulatedPixelData && model === 'YBR_FULL_422';
  const count = pixels * (isSubsampled ? 2 : samples);
  const needed = Math.ceil((count * frames * bits) / 8);
  const mismatch = (length: number): InputError =>
    new InputError(
      `The size of ${size.width} × ${size.height} does not match the ${length} bytes of pixel data: ` +
        `as ${frames} × ${model} with ${samples} × ${bits} bits a pixel, it needs ${needed}.`,
    );

  let decoded: DecodedFrame;
  if (element.encapsulatedPixelData) {
    requireSupportedSize(size);
    const layout = { pixels, samples, bytesPerSample: Math.ceil(bits / 8), model };
    decoded = await decompress(encodedFrame(dataset, element, frame, frames), dataset.transferSyntax, layout);
    if (decoded.bytes.length !== count * layout.bytesPerSample) throw mismatch(decoded.bytes.length);
  } else {
    let stored = dataset.bytes('PixelData') ?? new Uint8Array();
    // Writers pad the end, but not by a quarter: then the header is wrong about the samples or the frames.
    if (stored.length < needed || stored.length > 1.25 * needed + 2) throw mismatch(stored.length);
    requireSupportedSize(size);
    if (dataset.transferSyntax === BIG_ENDIAN && element.vr === 'OW') stored = stored.map((_, i, all) => all[i ^ 1]);
    const start = (frame - 1) * count;
    const bytes =
      bits === 1
        ? unpackBits(stored, start, count)
        : new Uint8Array(stored.subarray((start * bits) / 8, ((start + count) * bits) / 8));
    decoded = { bytes, isPlanar: dataset.number('PlanarConfiguration') === 1, isRgb: false };
  }
  const { bytes, isPlanar, isRgb } = decoded;
  return {
    ...size,
    samples,
    isSubsampled,
    isPlanar,
    isRgb,
    values: bits === 16 ? new Uint16Array(bytes.buffer) : bytes,
  };
}

function encodedFrame({ parsed }: Dataset, element: Element, frame: number, frames: number): Uint8Array {
  const fragments = element.fragments?.length ?? 0;
  try {
    if (frames === 1) return dicomParser.readEncapsulatedPixelDataFromFragments(parsed, element, 0, fragments);
    if (frames === fragments) return dicomParser.readEncapsulatedPixelDataFromFragments(parsed, element, frame - 1);
    const table = element.basicOffsetTable?.length
      ? element.basicOffsetTable
      : dicomParser.createJPEGBasicOffsetTable(parsed, element);
    return dicomParser.readEncapsulatedImageFrame(parsed, element, frame - 1, table);
  } catch (error) {
    throw new InputError(`The pixel data is incomplete: frame ${frame} is missing.`, { cause: error });
  }
}

/** One-bit frames follow each other without padding, so a frame may start inside a byte. */
function unpackBits(packed: Uint8Array, start: number, count: number): Uint8Array {
  const values = new Uint8Array(count);
  for (let i = 0; i < count; i++) values[i] = (packed[(start + i) >>> 3] >> ((start + i) & 7)) & 1;
  return values;
}
