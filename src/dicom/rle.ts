import { InputError } from '../errors.ts';

/** DICOM's RLE (PS3.5, annex G) to interleaved little-endian samples. Cornerstone exports no decoder for it. */
export function decodeRle(encoded: Uint8Array, pixels: number, samples: number, bytesPerSample: number): Uint8Array {
  const header = new DataView(encoded.buffer, encoded.byteOffset, encoded.byteLength);
  const stride = samples * bytesPerSample;
  const out = new Uint8Array(pixels * stride);
  for (let segment = 0; segment < stride; segment++) {
    let at = header.getUint32(4 + 4 * segment, true);
    // Each sample's most significant byte comes first.
    let target = segment + bytesPerSample - 1 - 2 * (segment % bytesPerSample);
    while (target < out.length) {
      if (at + 1 >= encoded.length) throw new InputError('The pixel data is incomplete: an RLE segment ends early.');
      const code = header.getInt8(at++);
      if (code === -128) continue;
      for (let left = Math.abs(code) + 1; left > 0; left--, target += stride)
        out[target] = encoded[code < 0 ? at : at++];
      if (code < 0) at++;
    }
  }
  return out;
}
