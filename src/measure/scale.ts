import { InputError } from '../errors.ts';
import type { Disc } from '../image/geometry.ts';
import type { Point } from '../image/image.ts';
import { fromSquare } from '../image/square-pixels.ts';

export interface ScaleInputs {
  /** The user's own figure. It comes before all others. */
  micronsPerPixel?: number;
  /** The header's PixelSpacing: millimetres between rows, then between columns. */
  pixelSpacing?: [number, number];
  /** A pixel's width over its height, as the photograph bears it out. Default: that of `pixelSpacing`. */
  aspect?: number;
  /** Such a picture's scale changes from its centre to its rim. */
  isWideField?: boolean;
}

export interface Scale {
  source: 'user' | 'header' | 'disc' | 'none';
  /** Absent when the source is `none`. For unequal spacing, the side of a square of one pixel's area. */
  micronsPerPixel?: number;
  /** A pixel's width over its height. */
  aspect: number;
  /** For the reader: the figure and where it came from. */
  description: string;
  warning?: string;
}

const ASSUMED_DISC_MICRONS = 1800;
const PLAUSIBLE_DISC_MICRONS = [900, 3200];
const [MIN_MICRONS, MAX_MICRONS] = [0.5, 100];

const isPlausible = (microns: number): boolean => microns >= MIN_MICRONS && microns <= MAX_MICRONS;

export function requirePlausibleScale(micronsPerPixel: number): void {
  if (isPlausible(micronsPerPixel)) return;
  throw new InputError(
    `A scale of ${micronsPerPixel} µm per pixel is not plausible for a fundus photograph: give ${MIN_MICRONS} to ${MAX_MICRONS}, in micrometres.`,
  );
}

/** A typed scale, with a decimal point or comma. Undefined for an empty text. */
export function parseScale(text: string): number | undefined {
  if (text.trim() === '') return undefined;
  if (!/^\s*(\d+[.,]?|\d*[.,]\d+)\s*$/.test(text))
    throw new InputError(`The scale must be a number, such as 6.5, not "${text}".`);
  const micronsPerPixel = Number(text.replace(',', '.'));
  requirePlausibleScale(micronsPerPixel);
  return micronsPerPixel;
}

export function chooseScale({ micronsPerPixel, pixelSpacing, ...inputs }: ScaleInputs, disc?: Disc): Scale {
  const statedAspect = pixelSpacing ? pixelSpacing[1] / pixelSpacing[0] : 1;
  const { aspect = statedAspect } = inputs;
  const scale = (source: Scale['source'], microns: number, origin: string, warning = checkDisc(microns, disc)) => {
    return { source, micronsPerPixel: microns, aspect, description: `${microns.toFixed(2)} µm/px, ${origin}`, warning };
  };
  if (micronsPerPixel !== undefined) {
    requirePlausibleScale(micronsPerPixel);
    return scale('user', micronsPerPixel, 'given by the user');
  }
  if (inputs.isWideField) return { source: 'none', aspect, description: 'No scale: a wide field has no single one' };
  const stated = pixelSpacing && 1000 * Math.sqrt(pixelSpacing[0] * pixelSpacing[1]);
  const objection =
    stated && (aspect === statedAspect ? objectionTo(stated, disc) : 'It would make the field of view an oval.');
  if (stated && !objection) return scale('header', stated, "from the file's Pixel Spacing");
  const warning =
    pixelSpacing && `The file's Pixel Spacing, ${pixelSpacing.join(' × ')} mm, is passed over. ${objection}`;
  if (!disc) return { source: 'none', aspect, description: 'No scale: lengths are in pixels', warning };
  const origin = `estimated by assuming a disc of ${ASSUMED_DISC_MICRONS} µm`;
  return scale('disc', ASSUMED_DISC_MICRONS / (2 * disc.radius), origin, warning);
}

function objectionTo(micronsPerPixel: number, disc?: Disc): string | undefined {
  return isPlausible(micronsPerPixel) ? checkDisc(micronsPerPixel, disc) : "It cannot be a retina's.";
}

function checkDisc(micronsPerPixel: number, disc?: Disc): string | undefined {
  if (!disc) return undefined;
  const diameter = 2 * disc.radius * micronsPerPixel;
  if (diameter >= PLAUSIBLE_DISC_MICRONS[0] && diameter <= PLAUSIBLE_DISC_MICRONS[1]) return undefined;
  return `At this scale the optic disc is ${Math.round(diameter)} µm across, where about ${ASSUMED_DISC_MICRONS} is usual.`;
}

/** A line in photograph pixels, with no more points than drawing needs. */
export function drawnLine(line: Point[], stretch: number): Point[] {
  const points: Point[] = [];
  for (let i = 0; i < line.length - 1; i += 4) points.push(fromSquare(line[i], stretch));
  points.push(fromSquare(line[line.length - 1], stretch));
  return points;
}
