/** By the bits in use: cameras store 10, 12 or 14 bits and declare 16. */
export function toEightBits(values: Uint16Array): Uint8Array {
  let used = 0;
  for (let i = 0; i < values.length; i++) used |= values[i];
  const shift = Math.max(0, 2 * Math.ceil((32 - Math.clz32(used)) / 2) - 8);
  const reduced = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) reduced[i] = values[i] >> shift;
  return reduced;
}
