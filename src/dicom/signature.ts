export function hasPreamble(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(128, 132)) === 'DICM';
}

/** A Part 10 file, or a bare data set, which starts with group 0008. The first 132 bytes are enough. */
export function isDicom(bytes: Uint8Array): boolean {
  return hasPreamble(bytes) || (bytes[0] === 8 && bytes[1] === 0);
}
