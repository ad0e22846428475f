import { componentAt, findComponents, pixelsOfComponent } from '../image/components.ts';
import { extentOf, toPhotograph, type Crop } from '../image/crop.ts';
import { isInField, type FieldOfView } from '../image/field-of-view.ts';
import { centroid, fitCircle, type Disc } from '../image/geometry.ts';
import { distance, pointOf, type Point, type RgbImage } from '../image/image.ts';
import { fromSquare, stretchOf, toSquare } from '../image/square-pixels.ts';
import { sum } from '../statistics.ts';
import { networkInput } from './network-input.ts';
import type { Network } from './network.ts';

/** In photograph pixels. A landmark that is not in view is absent, with the reason. */
export interface Landmarks {
  disc?: Disc;
  fovea?: Point;
  discReason?: string;
  foveaReason?: string;
}

export const NO_DISC = 'The optic disc was not found in the picture.';
export const NO_FOVEA = 'The fovea was not found in the picture.';

const MIN_DISC_CONFIDENCE = 0.8;
const MIN_FOVEA_PEAK = 0.3;
/** Of the field's side. A disc spans about 6°, and fields run from 15° to 100°. */
const DISC_RADII = [0.025, 0.25];
/** Of the field's side. An adult's disc is 0.1 wide or more in an ordinary field, and an infant's 0.07 in a wide one. */
export const WIDE_FIELD_DISC = 0.085;
/** Of the field's side too. The parts overlap by more than such a disc. */
const [PART_SIDE, PART_CENTRES] = [0.4, [0.5, 0.25, 0.75]];
/** In disc radii: the side of an ordinary photograph. */
const USUAL_SIDE = 15;
/** In disc radii. The usual distance is 5. */
const FOVEA_DISTANCES = [3, 8.5];

/** One plane of the disc network's output. */
interface Heat {
  side: number;
  logits: Float32Array;
  field: FieldOfView;
}

/** Shows the network one square of the photograph. The landmarks are in square pixels. */
type Locate = (crop: Crop) => Promise<Landmarks>;

export async function findLandmarks(image: RgbImage, field: FieldOfView, discNetwork: Network): Promise<Landmarks> {
  const locate: Locate = async (crop) => {
    const { side } = discNetwork;
    const shown = { ...field, crop };
    const logits = await discNetwork.run(networkInput(image, shown, side));
    const found = locateDisc({ side, field: shown, logits: logits.subarray(0, side * side) });
    const foveaHeat = { side, field: shown, logits: logits.subarray(side * side, 2 * side * side) };
    return { ...found, ...locateFovea(foveaHeat, found.disc) };
  };
  const whole = await locate(field.crop);
  const { disc, fovea, ...reasons } = (whole.discReason === NO_DISC && (await inWideField(field, locate))) || whole;
  const stretch = stretchOf(field.crop);
  return {
    ...reasons,
    ...(disc && { disc: { ...disc, ...fromSquare(disc, stretch) } }),
    ...(fovea && { fovea: fromSquare(fovea, stretch) }),
  };
}

/** The network misses the small disc of a wide-angle picture, so it is shown the middle again, part by part. */
async function inWideField(field: FieldOfView, locate: Locate): Promise<Landmarks | undefined> {
  const { crop } = field;
  const around = ({ x, y }: Point, side: number): Crop => {
    const { width, height } = extentOf({ ...crop, side });
    return { ...crop, left: Math.round(x - width / 2), top: Math.round(y - height / 2), side: Math.round(side) };
  };
  const isSmall = (disc?: Disc): disc is Disc => disc !== undefined && 2 * disc.radius < WIDE_FIELD_DISC * crop.side;
  const { width, height } = extentOf(crop);
  for (const [x, y] of PART_CENTRES.flatMap((x) => PART_CENTRES.map((y) => [x, y]))) {
    const { disc } = await locate(
      around({ x: crop.left + x * width, y: crop.top + y * height }, PART_SIDE * crop.side),
    );
    if (!isSmall(disc)) continue;
    // Magnified, a cup or an exudate passes for a disc too. Only a true one has a fovea at the right distance.
    const closer = await locate(around(fromSquare(disc, stretchOf(field.crop)), USUAL_SIDE * disc.radius));
    if (isSmall(closer.disc) && closer.fovea) return closer;
  }
  return undefined;
}

/** Why a landmark cannot be where a reader has put it. The limits are those that the network's own must keep. */
export function objectionToLandmark(
  moved: 'disc' | 'rim' | 'fovea',
  { disc, fovea }: Landmarks,
  field: FieldOfView,
): string | undefined {
  const place = moved === 'fovea' ? fovea : disc;
  if (place && !isInField(field, place.x, place.y)) return 'That is outside the field of view.';
  if (disc && moved === 'rim' && !isBetween(disc.radius / field.crop.side, DISC_RADII)) return 'No disc has that size.';
  if (!disc || !fovea) return undefined;
  const [a, b] = [disc, fovea].map((point) => toSquare(point, stretchOf(field.crop)));
  return isBetween(distance(a, b) / disc.radius, FOVEA_DISTANCES)
    ? undefined
    : 'The fovea lies 3 to 8.5 disc radii from the disc.';
}

function locateDisc(heat: Heat): Landmarks {
  const { side, logits, field } = heat;
  const pixels = blobAroundPeak(heat, 0.5);
  if (!(sum(pixels.map((pixel) => sigmoid(logits[pixel]))) > MIN_DISC_CONFIDENCE * pixels.length)) {
    return { discReason: NO_DISC };
  }
  const cell = field.crop.side / side;
  const inside = new Set(pixels);
  const outline = pixels
    .filter((pixel) => [-1, 1, -side, side].some((step) => !inside.has(pixel + step)))
    .map((pixel) => placeOf(pixel, heat));
  const freeOutline = outline.filter((point) => isClearOfRim(point, field, 2 * cell));
  const disc =
    freeOutline.length > 0.9 * outline.length
      ? { ...centroid(pixels.map((pixel) => placeOf(pixel, heat))), radius: cell * Math.sqrt(pixels.length / Math.PI) }
      : fitCircle(freeOutline, cell / 2);
  if (!disc || !isClearOfRim(disc, field, disc.radius / 4)) {
    return { discReason: 'Too much of the optic disc lies outside the field of view.' };
  }
  const misfit = sum(freeOutline.map((point) => Math.abs(distance(point, disc) - disc.radius))) / freeOutline.length;
  const isPlausible = isBetween(disc.radius / field.crop.side, DISC_RADII) && misfit < 0.15 * disc.radius;
  return isPlausible ? { disc } : { discReason: NO_DISC };
}

function locateFovea(heat: Heat, disc?: Disc): Landmarks {
  const peak = sigmoid(heat.logits[peakOf(heat.logits)]);
  if (peak < MIN_FOVEA_PEAK) return { foveaReason: NO_FOVEA };
  const spot = blobAroundPeak(heat, peak / 2).map((pixel) => placeOf(pixel, heat));
  const fovea = centroid(spot);
  // When the fovea is just out of view, the network smears its answer along the rim.
  const spotRadius = (heat.field.crop.side / heat.side) * Math.sqrt(spot.length / Math.PI);
  const isSmeared = spot.some((point) => distance(point, fovea) > 1.5 * spotRadius);
  if (isSmeared || !isClearOfRim(fovea, heat.field, 0.06 * heat.field.crop.side)) return { foveaReason: NO_FOVEA };
  if (disc && !isBetween(distance(disc, fovea) / disc.radius, FOVEA_DISTANCES)) return { foveaReason: NO_FOVEA };
  return { fovea };
}

/** The connected pixels above a probability that hold the plane's highest. */
function blobAroundPeak({ side, logits }: Heat, probability: number): number[] {
  const level = Math.log(probability / (1 - probability));
  const data = new Uint8Array(logits.length).map((_, pixel) => Number(logits[pixel] > level));
  const components = findComponents({ width: side, height: side, data });
  const component = componentAt(components, peakOf(logits));
  return component === undefined ? [] : [...pixelsOfComponent(components, component)];
}

function peakOf(values: Float32Array): number {
  return values.reduce((best, value, i) => (value > values[best] ? i : best), 0);
}

/** In square pixels, where the disc is round. */
function placeOf(pixel: number, { side, field }: Heat): Point {
  return toSquare(toPhotograph(pointOf(pixel, side), field.crop, side), stretchOf(field.crop));
}

function isClearOfRim({ x, y }: Point, field: FieldOfView, margin: number): boolean {
  return [-margin, margin]
    .flatMap((offset) => [
      { x: x + offset, y },
      { x, y: y + offset },
    ])
    .map((point) => fromSquare(point, stretchOf(field.crop)))
    .every((point) => isInField(field, point.x, point.y));
}

function isBetween(value: number, [low, high]: number[]): boolean {
  return value >= low && value <= high;
}

function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}
