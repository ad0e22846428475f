import { InputError } from '../errors.ts';
import { classEntries, sizeOf, type VesselClass, type VesselMasks } from '../image/classes.ts';
import { findRuns } from '../image/components.ts';
import { emptyMask, type RgbImage } from '../image/image.ts';
import { sum } from '../statistics.ts';

const [RED, GREEN, BLUE] = [1, 2, 4];
const [BLACK, WHITE] = [0, RED | GREEN | BLUE];
const MAX_SHARE_OF_MIDTONES = 0.25;
/** A soft edge or a JPEG has more shades of grey than this. */
const MOST_NUMBERS = 8;
/** A smaller picture is too small to show which colour is its background, or which it lacks. */
const LEAST_SIDE = 32;

export const LABEL_MEANINGS = ['artery', 'vein', 'both', 'vessel'] as const;
/** The number that stands for each meaning in a grey picture of labels. Zero is the background. */
export type LabelValues = Partial<Record<(typeof LABEL_MEANINGS)[number], number>>;
const COLOURS = { artery: RED, vein: BLUE, both: GREEN, vessel: WHITE };

/**
 * Reads a picture of labels: red is artery, blue vein, green or magenta both, and white a vessel of unknown class.
 * On a white background, black is that vessel.
 * With no colour in it, the result has `vessel` alone. With colour, it has `vessel` only if some pixels are white.
 */
export function masksFromLabels(labels: RgbImage, values: LabelValues = {}): VesselMasks {
  const colours = coloursOfNumbers(labels, values) ?? coloursOf(labels);
  const counts = new Uint32Array(WHITE + 1);
  for (let pixel = 0; pixel < colours.length; pixel++) counts[colours[pixel]]++;
  const isLarge = Math.min(labels.width, labels.height) >= LEAST_SIDE;
  if (isLarge) requireOurColours(counts);
  const background = isLarge ? backgroundOf(colours, labels.width, counts) : BLACK;
  const unknown = WHITE - background;

  const [artery, vein, vessel] = [emptyMask(labels), emptyMask(labels), emptyMask(labels)];
  for (let pixel = 0; pixel < colours.length; pixel++) {
    const colour = colours[pixel];
    if (colour === background) continue;
    if (colour === unknown) vessel.data[pixel] = 1;
    else {
      if (colour === GREEN || colour & RED) artery.data[pixel] = 1;
      if (colour === GREEN || colour & BLUE) vein.data[pixel] = 1;
    }
  }
  if (counts[unknown] === 0) return { artery, vein };
  return counts[BLACK] + counts[WHITE] === colours.length ? { vessel } : { artery, vein, vessel };
}

/** Each pixel as the nearest of the eight pure colours. */
function coloursOf({ data }: RgbImage): Uint8Array {
  // Labels are often stored as 0 and 1, or in grey.
  let brightest = 0;
  for (let at = 0; at < data.length && brightest < 255; at++) if (data[at] > brightest) brightest = data[at];
  const half = brightest / 2;
  const colours = new Uint8Array(data.length / 3);
  let midtones = 0;
  for (let pixel = 0, at = 0; at < data.length; pixel++, at += 3) {
    const red = data[at];
    const green = data[at + 1];
    const blue = data[at + 2];
    if ((red | green | blue) === 0) continue;
    if (Math.min(Math.abs(red - half), Math.abs(green - half), Math.abs(blue - half)) < 0.6 * half) midtones++;
    colours[pixel] = (red > half ? RED : 0) | (green > half ? GREEN : 0) | (blue > half ? BLUE : 0);
  }
  if (midtones <= MAX_SHARE_OF_MIDTONES * colours.length) return colours;
  throw new InputError('The picture is not a mask: it should be red, blue, green and white on black.');
}

/** Undefined unless the picture's greys are numbers that stand for classes. */
function coloursOfNumbers({ data }: RgbImage, values: LabelValues): Uint8Array | undefined {
  const isPresent = new Uint8Array(256);
  for (let at = 0; at < data.length; at += 3) {
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) return undefined;
    isPresent[data[at]] = 1;
  }
  const numbers = [...isPresent.keys()].filter((number) => number > 0 && isPresent[number]);
  const colourOf = new Uint8Array(256);
  for (const meaning of LABEL_MEANINGS) if (values[meaning]) colourOf[values[meaning]] = COLOURS[meaning];
  if (numbers.every((number) => colourOf[number])) {
    return new Uint8Array(data.length / 3).map((_, pixel) => colourOf[data[3 * pixel]]);
  }
  if (numbers.length + isPresent[0] <= 2 || numbers.length > MOST_NUMBERS) return undefined;
  throw new InputError(
    `The mask holds the numbers ${numbers.join(', ')}, and does not say which is the artery. ` +
      'Give the meaning of each, as in --labels artery=1,vein=2,both=3, or colour it red and blue.',
  );
}

/** Other tools draw veins green or cyan, which would be read as crossings or as half of one. */
function requireOurColours(counts: Uint32Array): void {
  const coloured = sum(counts.subarray(BLACK + 1, WHITE));
  const strange = counts[RED | GREEN] + counts[GREEN | BLUE] + (counts[BLUE] === 0 ? counts[GREEN] : 0);
  if (strange <= 0.1 * coloured) return;
  throw new InputError(
    "The mask's colours have no known meaning: arteries should be red, veins blue, crossings green.",
  );
}

/** Vessels cover neither half of a picture nor all of its corners. */
function backgroundOf(colours: Uint8Array, width: number, counts: Uint32Array): number {
  const isMostlyWhite = counts[WHITE] > colours.length / 2;
  const whiteCorners = [0, width - 1, -width, -1].filter((pixel) => colours.at(pixel) === WHITE).length;
  if (isMostlyWhite ? whiteCorners > 0 : whiteCorners < 4) return isMostlyWhite ? WHITE : BLACK;
  throw new InputError('The mask has both a black and a white background, so its vessels cannot be told from them.');
}

/** The inverse of `masksFromLabels`, in pure colours on black. */
export function labelsFromMasks(masks: VesselMasks): RgbImage {
  const size = sizeOf(masks);
  const data = new Uint8Array(3 * size.width * size.height);
  const colours: Record<VesselClass, number> = { artery: RED, vein: BLUE, vessel: RED | GREEN | BLUE };
  for (const [name, mask] of classEntries(masks)) {
    const { from, to } = findRuns(mask);
    const own = colours[name];
    from.forEach((start, run) => {
      for (let pixel = start; pixel < to[run]; pixel++) {
        const colour = own === BLUE && data[3 * pixel] ? GREEN : own;
        data[3 * pixel] = colour & RED ? 255 : 0;
        data[3 * pixel + 1] = colour & GREEN ? 255 : 0;
        data[3 * pixel + 2] = colour & BLUE ? 255 : 0;
      }
    });
  }
  return { ...size, data };
}

const LEAST_BACKGROUND = 0.7;

/** Tells a mask from a photograph, however dark: most of a mask is pure black or pure white. */
export function looksLikeLabels({ data }: RgbImage): boolean {
  let pure = 0;
  for (let at = 0; at < data.length; at += 3) if ((data[at] + data[at + 1] + data[at + 2]) % 765 === 0) pure++;
  return pure > (LEAST_BACKGROUND * data.length) / 3;
}
