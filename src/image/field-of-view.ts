import { InputError } from '../errors.ts';
import { median, quantile } from '../statistics.ts';
import { boundsOf, isRectangle, spansOf, type Box } from './box.ts';
import type { Rgb } from './classes.ts';
import { findComponents } from './components.ts';
import { cropAround, type Crop } from './crop.ts';
import { emptySpans, fillConvexHull, shrinkSpans, type Spans } from './hull.ts';
import { emptyMask, type Mask, type RgbImage, type Size } from './image.ts';
import { hasSeveralFields } from './several-fields.ts';

/** The lit, convex part of a photograph. */
export interface FieldOfView extends Size, Spans {
  crop: Crop;
  /** The picture holds other fields beside this one. */
  hasNeighbour?: boolean;
}

type LitSpans = Spans & Pick<FieldOfView, 'hasNeighbour'>;

const SAMPLES_ACROSS = 400;
const DARK = 16;
const MIN_SIDE = 64;

export function isInField({ left, right }: Spans, x: number, y: number): boolean {
  const row = Math.round(y);
  return x + 0.5 >= left[row] && x + 0.5 < right[row];
}

/** Finds the field of view on a surround of any colour, with or without text on it. */
export function findFieldOfView(image: RgbImage): FieldOfView {
  const { width, height } = image;
  if (Math.min(width, height) < MIN_SIDE) {
    throw new InputError(`There is no retina in the picture: it has only ${width} × ${height} pixels.`);
  }
  let spans = litSpans(image, { left: 0, top: 0, right: width, bottom: height });
  if (!spans) throw new InputError('The picture is blank.');
  // A rectangle may be a print or a screenshot, with the real surround inside it.
  if (isRectangle(spans)) spans = litSpans(image, boundsOf(spans)) ?? spans;
  if (isRectangle(spans)) spans = fieldInWindow(image) ?? spans;
  return { width, height, ...spans, crop: cropAround(spans, width, image.aspect) };
}

/** A field that is cut at top and bottom is up to this much wider than it is high. */
const MOST_ELONGATION = 1.4;

/** Converters write any spacing. Pixels that are truly oblong leave the field round, or rounder than it looks. */
export function fitsField(aspect: number, image: RgbImage): boolean {
  const { left, top, right, bottom } = boundsOf(findFieldOfView(image));
  const shape = (right - left) / (bottom - top);
  const elongation = (ratio: number): number => Math.max(ratio, 1 / ratio);
  return elongation(shape * aspect) < Math.max(MOST_ELONGATION, elongation(shape));
}

/** A screenshot has bars and panels in its corners, so its photograph is found by the retina's red. */
function fieldInWindow(image: RgbImage): LitSpans | undefined {
  const { width, height, data } = image;
  const step = Math.ceil(Math.max(width, height) / SAMPLES_ACROSS);
  const red = emptyMask({ width: Math.ceil(width / step), height: Math.ceil(height / step) });
  red.data.forEach((_, i) => {
    const at = 3 * step * (Math.floor(i / red.width) * width + (i % red.width));
    red.data[i] = Number(data[at] > DARK + Math.max(data[at + 1], data[at + 2]));
  });
  const blob = largestBlob(withoutStrokes(red));
  if (!blob) return undefined;
  const [{ left, top, right, bottom }, margin] = [boundsOf(blob), CORE_MARGIN + 1];
  const box = {
    ...{ left: Math.max(0, step * (left - margin)), right: Math.min(width, step * (right + margin)) },
    ...{ top: Math.max(0, step * (top - margin)), bottom: Math.min(height, step * (bottom + margin)) },
  };
  return looksLikeFundus(surroundColour(image, box)) ? undefined : litSpans(image, box);
}

function litSpans(image: RgbImage, box: Box): LitSpans | undefined {
  const { width, data } = image;
  const surround = surroundColour(image, box);
  const [red, green, blue] = surround;
  const contrastAt = (x: number, y: number): number => {
    const at = (y * width + x) * 3;
    return Math.max(Math.abs(data[at] - red), Math.abs(data[at + 1] - green), Math.abs(data[at + 2] - blue));
  };

  const step = Math.ceil(Math.max(box.right - box.left, box.bottom - box.top) / SAMPLES_ACROSS);
  const coarse = emptyMask({
    width: Math.ceil((box.right - box.left) / step),
    height: Math.ceil((box.bottom - box.top) / step),
  });
  for (let y = box.top, at = 0; y < box.bottom; y += step) {
    for (let x = box.left; x < box.right; x += step) coarse.data[at++] = contrastAt(x, y);
  }
  const lit = coarse.data.filter((contrast, at) => at % 7 === 0 && contrast > 8);
  if (lit.length === 0) return undefined;
  const threshold = litThreshold(lit);
  coarse.data = coarse.data.map((contrast) => Number(contrast > threshold));
  const worn = withoutStrokes(coarse);
  const core = largestBlob(worn);
  if (!core) return undefined;

  // Find the exact edge within a few samples of the core, so that text further out is never reached.
  const spans = emptySpans(image);
  const reach = CORE_MARGIN + 2;
  for (let y = box.top; y < box.bottom; y++) {
    const row = Math.floor((y - box.top) / step);
    let [from, to] = [Infinity, -Infinity];
    for (let near = Math.max(0, row - reach); near <= Math.min(coarse.height - 1, row + reach); near++) {
      if (core.right[near] > 0) [from, to] = [Math.min(from, core.left[near]), Math.max(to, core.right[near])];
    }
    from = Math.max(box.left, box.left + (from - reach) * step);
    to = Math.min(box.right, box.left + (to + reach) * step);
    while (from < to && contrastAt(from, y) <= threshold) from++;
    while (from < to && contrastAt(to - 1, y) <= threshold) to--;
    if (from < to) [spans.left[y], spans.right[y]] = [from, to];
  }
  fillConvexHull(spans);

  const hasNeighbour = hasSeveralFields(worn);
  if (Math.max(...surround) <= DARK) return { ...spans, hasNeighbour };
  if (looksLikeFundus(surround) && !hasSharpEdge(spans, contrastAt, step, box)) return spansOf(image, box);
  // The rim blends with a light surround, and the networks would take that line for a vessel.
  return { ...shrinkSpans(spans, Math.ceil(step / 2)), hasNeighbour };
}

/** Shares of the retina's usual contrast with the surround. */
const THRESHOLDS = [0.12, 0.17, 0.22, 0.27, 0.32];
const GAP_WIDTH = 0.05;
const MAX_SHARE_IN_GAP = 0.004;

/**
 * An uneven surround, as on scanned film, reaches past the lowest threshold, but leaves a gap below the retina's levels.
 * A retina that fades into shadow leaves none, and is kept whole.
 */
function litThreshold(contrasts: Uint8Array): number {
  const usual = quantile(contrasts, 0.6);
  const startsGap = (share: number): boolean =>
    contrasts.filter((contrast) => contrast > share * usual && contrast <= (share + GAP_WIDTH) * usual).length <
    MAX_SHARE_IN_GAP * contrasts.length;
  return Math.max(8, usual * (THRESHOLDS.find(startsGap) ?? THRESHOLDS[0]));
}

/** Text covers a corner or two at most, so the two corners that agree best show the surround. */
function surroundColour({ width, data }: RgbImage, box: Box): Rgb {
  const step = Math.max(1, Math.floor(Math.min(box.right - box.left, box.bottom - box.top) / 320));
  const corner = (left: number, top: number): Rgb => {
    const channel = (offset: number): number =>
      median(
        Array.from(
          { length: 64 },
          (_, i) => data[((top + (i >> 3) * step) * width + left + (i & 7) * step) * 3 + offset],
        ),
      );
    return [channel(0), channel(1), channel(2)];
  };
  const corners = [box.left, box.right - 8 * step].flatMap((x) =>
    [box.top, box.bottom - 8 * step].map((y) => corner(x, y)),
  );
  const darkest = corners.reduce((a, b) => (Math.max(...b) < Math.max(...a) ? b : a));
  if (Math.max(...darkest) <= DARK) return darkest;
  const gap = (a: Rgb, b: Rgb): number => Math.max(...a.map((value, i) => Math.abs(value - b[i])));
  const disagreement = (a: Rgb): number => corners.reduce((total, b) => total + gap(a, b), 0);
  return corners.reduce((a, b) => (disagreement(b) < disagreement(a) ? b : a));
}

const CORE_MARGIN = 2;

/** Wears thin strokes away, such as text. */
function withoutStrokes({ width, height, data }: Mask): Mask {
  const worn = emptyMask({ width, height });
  const [across, down] = [CORE_MARGIN, CORE_MARGIN * width];
  for (let y = CORE_MARGIN; y < height - CORE_MARGIN; y++) {
    for (let at = y * width + across; at < (y + 1) * width - across; at++) {
      worn.data[at] =
        data[at] &
        data[at - 1] &
        data[at + 1] &
        data[at - width] &
        data[at + width] &
        data[at - across] &
        data[at + across] &
        data[at - down] &
        data[at + down];
    }
  }
  return worn;
}

/** The convex hull of the largest lit piece. */
function largestBlob(worn: Mask): Spans | undefined {
  const { width, height } = worn;
  const { areas, componentOfRun, from, to } = findComponents(worn);
  if (!(areas[0] > 0.01 * width * height)) return undefined;
  const spans = emptySpans(worn);
  componentOfRun.forEach((component, run) => {
    if (component !== 0) return;
    const y = Math.floor(from[run] / width);
    if (spans.right[y] === 0) spans.left[y] = from[run] - y * width;
    spans.right[y] = to[run] - y * width;
  });
  fillConvexHull(spans);
  return spans;
}

/** Corners that are neither black nor white may be retina themselves, in a photograph cropped inside its field. */
function looksLikeFundus(colour: Rgb): boolean {
  return Math.max(...colour) > 3 * DARK && Math.min(...colour) < 255 - DARK;
}

/** An aperture ends in a step. Shading inside a retina only drifts past the threshold. */
function hasSharpEdge(
  { left, right }: Spans,
  contrastAt: (x: number, y: number) => number,
  step: number,
  box: Box,
): boolean {
  const rises: number[] = [];
  for (let y = box.top; y < box.bottom; y += step) {
    if (right[y] - left[y] < 8 * step) continue;
    if (left[y] - step >= box.left) rises.push(contrastAt(left[y] + 3 * step, y) - contrastAt(left[y] - step, y));
    if (right[y] + step < box.right) rises.push(contrastAt(right[y] - 3 * step, y) - contrastAt(right[y] + step, y));
  }
  return median(rises) > DARK;
}
