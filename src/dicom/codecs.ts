import loadCharls, { type WasmDecoder } from '@cornerstonejs/codec-charls/decodewasmjs';
import loadLibjpeg from '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs';
import loadOpenjpeg from '@cornerstonejs/codec-openjpeg/decodewasmjs';
import loadOpenjph from '@cornerstonejs/codec-openjph/wasmjs';
import { Decoder as LosslessDecoder } from 'jpeg-lossless-decoder-js';
import { InputError } from '../errors';
import { decodeRle } from './rle';

export interface FrameLayout {
  pixels: number;
  samples: number;
  bytesPerSample: number;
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

const jpeg = wasmCodec(loadLibjpeg, 'JPEGDecoder', true);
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

const RLE_SYNTAX = '1.2.840.10008.1.2.5';
const CODECS: Record<string, Codec | undefined> = {
  '1.2.840.10008.1.2.4.50': jpeg,
  '1.2.840.10008.1.2.4.51': jpeg,
  '1.2.840.10008.1.2.4.57': jpegLossless,
  '1.2.840.10008.1.2.4.70': jpegLossless,
  '1.2.840.10008.1.2.4.80': jpegLs,
  '1.2.840.10008.1.2.4.81': jpegLs,
  '1.2.840.10008.1.2.4.90': jpeg2000,
  '1.2.840.10008.1.2.4.91': jpeg2000,
  '1.2.840.10008.1.2.4.201': highThroughput,
  '1.2.840.10008.1.2.4.202': highThroughput,
  '1.2.840.10008.1.2.4.203': highThroughput,
  [RLE_SYNTAX]: rle,
};

export async function decompress(
  encoded: Uint8Array,
  transferSyntax: string,
  layout: FrameLayout,
): Promise<DecodedFrame> {
  const codec = CODECS[transferSyntax];
  if (!codec) throw new InputError(`The transfer syntax ${transferSyntax} is not supported.`);
  // Decoders fill a cut-off stream with grey rather than fail.
  if (transferSyntax !== RLE_SYNTAX && !encoded.some((byte, i) => byte === 0xd9 && encoded[i - 1] === 0xff)) {
    throw new InputError('The pixel data is incomplete: the compressed picture has no end.');
  }
  try {
    return await codec(encoded, layout);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError('The compressed pixel data is damaged.', { cause: error });
  }
}
