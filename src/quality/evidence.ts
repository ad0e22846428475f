import { thin } from '../graph/thin.ts';
import { findComponents, findRuns } from '../image/components.ts';
import { extentOf, toNetwork, toPhotograph } from '../image/crop.ts';
import { isInField, type FieldOfView } from '../image/field-of-view.ts';
import type { Disc } from '../image/geometry.ts';
import { areaOfSpans } from '../image/hull.ts';
import { emptyMask, norm, pointOf, type Mask, type Point, type RgbImage } from '../image/image.ts';
import { areaOfSector, countPixels, isInSector, zoneAround } from '../image/sector.ts';
import { stretchOf, toSquare } from '../image/square-pixels.ts';
import type { Landmarks } from '../inference/landmarks.ts';
import type { Prediction } from '../inference/prediction.ts';
import { median, quantile } from '../statistics.ts';

export interface QualityInput {
  image: RgbImage;
  /** The network's own output: repair and edits must not make a picture look better than it is. */
  prediction: Prediction;
  landmarks: Landmarks;
}

/** What quality is judged by. Lengths are relative to the field or the disc, so resolution changes only the first. */
export interface QualityEvidence {
  /** The field's width, in pixels. */
  fieldWidth: number;
  /** The disc's width over the field's, which tells the camera's angle. Absent without a disc. */
  discShare?: number;
  /** The field of view's area over that of a full circle of its width. */
  fieldShare: number;
  /** The field's median colour, from 0 to 255. */
  red: number;
  green: number;
  blue: number;
  /** The share of the field whose green, which carries the vessels, is saturated. */
  saturatedShare: number;
  /** The step in colour, in levels, that a tenth of the field exceeds over a fiftieth of its width. */
  clutter: number;
  /** The share of the pixels that may be vessel (above 12%) that surely are (above 88%). */
  confidence: number;
  /** The length of the vessels in large trees, in widths of the field, for a full circle. */
  vesselLength: number;
  /** The mean rise in green across a vessel's wall, in levels. Absent, like sharpness, without vessels. */
  contrast?: number;
  /** The share of that rise that lies within 1/400 of the field's width from the wall. */
  sharpness?: number;
  /** The length of vessel in zone B, in disc radii, for a whole zone. Absent without a disc. */
  lengthNearDisc?: number;
}

const PROBES_ACROSS = 100;
const SURE_LOGIT = 2;
/** Of the network's picture. */
const LARGE_TREE = 1 / 2000;

export function evidenceOf({ image, prediction, landmarks }: QualityInput): QualityEvidence {
  const { field, side } = prediction;
  const fieldShare = areaOfSpans(field) / ((Math.PI / 4) * field.crop.side ** 2);
  const { mask, confidence } = largeTrees(prediction);
  const axes = Array.from(thin(findRuns(mask)), (pixel) => toPhotograph(pointOf(pixel, side), field.crop, side));
  return {
    fieldWidth: field.crop.side,
    discShare: landmarks.disc && (2 * landmarks.disc.radius) / field.crop.side,
    fieldShare,
    ...colourOf(image, field),
    confidence,
    vesselLength: axes.length / side / fieldShare,
    ...wallsOf(image, prediction, mask),
    lengthNearDisc: landmarks.disc && lengthNear(landmarks.disc, axes, prediction),
  };
}

function vesselLogits({ logits, side }: Prediction): Float32Array {
  return logits.subarray(2 * side * side);
}

function largeTrees(prediction: Prediction): { mask: Mask; confidence: number } {
  const { field, side } = prediction;
  const logits = vesselLogits(prediction);
  const mask = emptyMask({ width: side, height: side });
  let [possible, sure] = [0, 0];
  for (let row = 0; row < side; row++) {
    const y = Math.round(toPhotograph({ x: 0, y: row }, field.crop, side).y);
    const [first, end] = [field.left, field.right].map((edge) => {
      const { x } = toNetwork({ x: (edge[y] ?? 0) - 0.5, y }, field.crop, side);
      return row * side + Math.max(0, Math.min(side, Math.ceil(x)));
    });
    for (let pixel = first; pixel < end; pixel++) {
      const logit = logits[pixel];
      if (logit < -SURE_LOGIT) continue;
      possible++;
      if (logit > SURE_LOGIT) sure++;
      if (logit > 0) mask.data[pixel] = 1;
    }
  }
  const { areas, componentOfRun, from, to } = findComponents(mask);
  componentOfRun.forEach((component, run) => {
    if (areas[component] < LARGE_TREE * logits.length) mask.data.fill(0, from[run], to[run]);
  });
  return { mask, confidence: sure / Math.max(1, possible) };
}

function colourOf({ width, height, data }: RgbImage, field: FieldOfView) {
  const step = Math.ceil(field.crop.side / PROBES_ACROSS);
  const channels: number[][] = [[], [], []];
  const steps: number[] = [0];
  const gap = (a: number, b: number): number =>
    Math.max(Math.abs(data[a] - data[b]), Math.abs(data[a + 1] - data[b + 1]), Math.abs(data[a + 2] - data[b + 2]));
  for (let y = 0; y < height; y += step) {
    for (let x = field.left[y]; x < field.right[y]; x += step) {
      const at = 3 * (y * width + x);
      channels.forEach((values, channel) => values.push(data[at + channel]));
      if (!isInField(field, x + 2 * step, y) || !isInField(field, x, y + 2 * step)) continue;
      steps.push(Math.max(gap(at, at + 6 * step), gap(at, at + 6 * step * width)));
    }
  }
  const [red, green, blue] = channels.map(median);
  const saturatedShare = channels[1].filter((value) => value >= 250).length / channels[1].length;
  return { red, green, blue, saturatedShare, clutter: quantile(steps, 0.9) };
}

/** Averages signed profiles across the walls, in which noise cancels: a noisy picture does not pass for a sharp one. */
function wallsOf(
  image: RgbImage,
  prediction: Prediction,
  trees: Mask,
): Pick<QualityEvidence, 'contrast' | 'sharpness'> {
  const { field, side } = prediction;
  const logits = vesselLogits(prediction);
  const extent = extentOf(field.crop);
  const isProbed = (x: number, y: number): boolean => isInField(field, x - 1, y - 1) && isInField(field, x + 1, y + 1);
  let [inside, edge, outside, count] = [0, 0, 0, 0];
  for (let pixel = side; pixel < logits.length - side; pixel += 3) {
    if (!trees.data[pixel] || logits[pixel] > 1) continue;
    const dx = logits[pixel - 1] - logits[pixel + 1];
    const dy = logits[pixel - side] - logits[pixel + side];
    const slope = norm(dx, dy);
    const wall = toPhotograph(pointOf(pixel, side), field.crop, side);
    const across = ((extent.width / 400) * dx) / slope;
    const down = ((extent.height / 400) * dy) / slope;
    // The field is convex, so the middle probe is in it when the other two are.
    if (!isProbed(wall.x - across, wall.y - down) || !isProbed(wall.x + 4 * across, wall.y + 4 * down)) continue;
    inside += greenAt(image, wall.x - across, wall.y - down);
    edge += greenAt(image, wall.x + across, wall.y + down);
    outside += greenAt(image, wall.x + 4 * across, wall.y + 4 * down);
    count++;
  }
  if (count === 0) return {};
  return {
    contrast: (outside - inside) / count,
    sharpness: outside > inside ? Math.min(1, (edge - inside) / (outside - inside)) : 0,
  };
}

function greenAt({ width, data }: RgbImage, x: number, y: number): number {
  const across = x - Math.floor(x);
  const down = y - Math.floor(y);
  const at = 3 * (Math.floor(y) * width + Math.floor(x)) + 1;
  const inRow = (first: number): number => data[first] + (data[first + 3] - data[first]) * across;
  return inRow(at) * (1 - down) + inRow(at + 3 * width) * down;
}

function lengthNear(disc: Disc, axes: Point[], { field, side }: Prediction): number | undefined {
  const stretch = stretchOf(field.crop);
  const zone = zoneAround({ ...disc, ...toSquare(disc, stretch) }, 'zone_b');
  const inView = countPixels(zone, field, stretch) / areaOfSector(zone);
  const length = (axes.filter((point) => isInSector(zone, toSquare(point, stretch))).length * field.crop.side) / side;
  return inView > 0 ? length / disc.radius / inView : undefined;
}
