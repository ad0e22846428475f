/** What a JPEG's markers say, after ITU-T T.81 annex B. Decoders do not tell, and guess without a word. */
export interface JpegLayout {
  bits?: number;
  components?: number;
  isSubsampled?: boolean;
  /** It has a JFIF or Adobe marker, which names its colour model. */
  namesColours: boolean;
  isWhole: boolean;
}

const [JFIF, ADOBE, START_OF_SCAN, END] = [0xe0, 0xee, 0xda, 0xd9];
const isStartOfFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

export function layoutOfJpeg(bytes: Uint8Array): JpegLayout {
  const layout: JpegLayout = { namesColours: false, isWhole: false };
  let hasScan = false;
  for (let at = 2; (at = bytes.indexOf(0xff, at) + 1) > 0;) {
    const marker = bytes[at];
    if (marker === END) return { ...layout, isWhole: hasScan };
    // A stuffed byte, a fill byte or a restart has no length.
    if (marker < 0xc0 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8)) continue;
    if (marker === JFIF || marker === ADOBE) layout.namesColours = true;
    if (marker === START_OF_SCAN) hasScan = true;
    if (isStartOfFrame(marker)) {
      const components = bytes[at + 8];
      Object.assign(layout, { bits: bytes[at + 3], components });
      layout.isSubsampled = components > 1 && bytes[at + 10] !== bytes[at + 13];
    }
    at += 1 + ((bytes[at + 1] << 8) | bytes[at + 2]);
  }
  return layout;
}

const ADOBE_RGB = [0xff, ADOBE, 0, 14, ...new TextEncoder().encode('Adobe'), 0, 100, 0, 0, 0, 0, 0];

/** The same JPEG, with the marker that keeps a decoder from taking its colours for YCbCr. */
export function markedAsRgb(bytes: Uint8Array): Uint8Array {
  const marked = new Uint8Array(bytes.length + ADOBE_RGB.length);
  marked.set([...bytes.subarray(0, 2), ...ADOBE_RGB]);
  marked.set(bytes.subarray(2), 2 + ADOBE_RGB.length);
  return marked;
}
