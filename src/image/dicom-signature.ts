const MAGIC = 'DICM';
const PREAMBLE_BYTES = 128;

const hasMagicAt = (bytes: Uint8Array, at: number): boolean =>
  String.fromCharCode(...bytes.subarray(at, at + MAGIC.length)) === MAGIC;

export function hasPreamble(bytes: Uint8Array): boolean {
  return hasMagicAt(bytes, PREAMBLE_BYTES);
}

/** Where the meta header starts, in a file that lacks the preamble before it. */
function startOfBareMeta(bytes: Uint8Array): number | undefined {
  if (hasPreamble(bytes)) return undefined;
  const start = hasMagicAt(bytes, 0) ? MAGIC.length : 0;
  const vr = String.fromCharCode(...bytes.subarray(start + 4, start + 6));
  return bytes[start] === 2 && bytes[start + 1] === 0 && ['UL', 'OB', 'UI'].includes(vr) ? start : undefined;
}

/** A Part 10 file, with or without its preamble, or a bare data set, which starts with group 0008. */
export function isDicom(bytes: Uint8Array): boolean {
  return hasPreamble(bytes) || startOfBareMeta(bytes) !== undefined || (bytes[0] === 8 && bytes[1] === 0);
}

/** The same bytes, unless their meta header lacks its preamble. */
export function withPreamble(bytes: Uint8Array): Uint8Array {
  const start = startOfBareMeta(bytes);
  if (start === undefined) return bytes;
  const whole = new Uint8Array(PREAMBLE_BYTES + MAGIC.length + bytes.length - start);
  whole.set(new TextEncoder().encode(MAGIC), PREAMBLE_BYTES);
  whole.set(bytes.subarray(start), PREAMBLE_BYTES + MAGIC.length);
  return whole;
}
