import loadCharls, { type WasmDecoder } from '@cornerstonejs/codec-charls/decodewasmjs';
import loadLibjpeg from '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs';
import loadOpenjpeg from '@cornerstonejs/codec-openjpeg/decodewasmjs';
import loadOpenjph from '@cornerstonejs/codec-openjph/wasmjs';
import { Decoder as LosslessDecoder } from 'jpeg-lossless-decoder-js';
import { InputError } from '../errors.ts';
import { layoutOfJpeg, markedAsRgb } from '../image/jpeg.ts';
import { requireReadableJpeg } from '../image/raster.ts';
import { decodeRle } from './rle.ts';

export interface FrameLayout {
  pixels: number;
  samples: number;
  bytesPerSample: number;
  /** The Photometric Interpretation. */
  model?: string;
}

export interface DecodedFrame {
  /** Little-endian samples. */
  bytes: Uint8Array;
  isPlanar: boolean;
  /** The codec has already turned YBR into RGB. */
  isRgb: boolean;
}

type Codec = (encoded: Uint8Array, layout: FrameLayout) => DecodedFrame | Promise<DecodedFrame>;

function wasmCodec(load: typeof loadCharls, className: string, isRgb: boolean): Codec {
  let loaded: Promise<Record<string, new () => WasmDecoder>> | undefined;
  return async (encoded) => {
    const quiet = (): void => undefined;
    const decoder = new (await (loaded ??= load({ print: quiet, printErr: quiet })))[className]();
    try {
      decoder.getEncodedBuffer(encoded.length).set(encoded);
      decoder.decode();
      const frame = {
        bytes: new Uint8Array(decoder.getDecodedBuffer()),
        isPlanar: decoder.getInterleaveMode?.() === 0,
        isRgb,
      };
      decoder.delete();
      return frame;
    } catch (error) {
      // An aborted WebAssembly instance would fail every later file too.
      loaded = undefined;
      throw error;
    }
  };
}

const libjpeg = wasmCodec(loadLibjpeg, 'JPEGDecoder', true);
const jpeg: Codec = (encoded, layout) => {
  requireReadableJpeg(encoded);
  const { namesColours, isSubsampled } = layoutOfJpeg(encoded);
  // PS3.5 8.2.1 leaves the colour model to the header. Nobody subsamples red, green and blue.
  return libjpeg(layout.model === 'RGB' && !namesColours && !isSubsampled ? markedAsRgb(encoded) : encoded, layout);
};
const jpegLs = wasmCodec(loadCharls, 'JpegLSDecoder', false);
const jpeg2000 = wasmCodec(loadOpenjpeg, 'J2KDecoder', false);
const highThroughput = wasmCodec(loadOpenjph, 'HTJ2KDecoder', false);
const jpegLossless: Codec = (encoded, { bytesPerSample }) => {
  const samples = new LosslessDecoder().decode(encoded.buffer, encoded.byteOffset, encoded.length, bytesPerSample);
  return { bytes: new Uint8Array(samples.buffer), isPlanar: false, isRgb: false };
};
const rle: Codec = (encoded, { pixels, samples, bytesPerSample }) => ({
  bytes: decodeRle(encoded, pixels, samples, bytesPerSample),
  isPlanar: false,
  isRgb: false,
});

const COMPRESSED = '1.2.840.10008.1.2';
const CODECS = [
  { name: 'JPEG', decode: jpeg, syntaxes: ['4.50', '4.51'] },
  { name: 'lossless JPEG', decode: jpegLossless, syntaxes: ['4.57', '4.70'] },
  { name: 'JPEG-LS', decode: jpegLs, syntaxes: ['4.80', '4.81'] },
  { name: 'JPEG 2000', decode: jpeg2000, syntaxes: ['4.90', '4.91'] },
  { name: 'HTJ2K', decode: highThroughput, syntaxes: ['4.201', '4.202', '4.203'] },
  { name: 'RLE', decode: rle, syntaxes: ['5'] },
];

export async function decompress(
  encoded: Uint8Array,
  transferSyntax: string,
  layout: FrameLayout,
): Promise<DecodedFrame> {
  const codec = CODECS.find(({ syntaxes }) => syntaxes.some((end) => transferSyntax === `${COMPRESSED}.${end}`));
  if (!codec) throw new InputError(`The transfer syntax ${transferSyntax} is not supported.`);
  // Decoders fill a cut-off stream with grey rather than fail.
  if (codec.decode !== rle && !encoded.some((byte, i) => byte === 0xd9 && encoded[i - 1] === 0xff)) {
    throw new InputError(`The pixel data is incomplete: the ${codec.name} has no end.`);
  }
  const damaged = (cause?: unknown): InputError =>
    new InputError(`The ${codec.name} cannot be decoded: it is damaged, or scrambled by its maker.`, { cause });
  try {
    const frame = await codec.decode(encoded, layout);
    if (frame.bytes.length > 0) return frame;
  } catch (error) {
    throw error instanceof InputError ? error : damaged(error);
  }
  throw damaged();
}
