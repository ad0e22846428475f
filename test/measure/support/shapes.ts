import type { VesselMasks } from '../../../src/image/classes.ts';
import type { Disc } from '../../../src/image/geometry.ts';
import { distanceToLine } from '../../../src/image/geometry.ts';
import { emptyMask, type Mask, type Point, type Size } from '../../../src/image/image.ts';
import { measureVessels, type MeasureInput, type Measurements } from '../../../src/measure/measure.ts';
import type { Measurement } from '../../../src/measure/measurement.ts';

export const ROTATIONS = [0, 7, 15, 22.5, 30, 45, 68];
export const SIZES = [1, 1.5, 2.5];

export interface Stroke {
  line: Point[];
  width: number;
}

/** Sets every pixel whose centre lies within half a width of a line. Ends are round, unless cut square. */
export function draw(size: Size, strokes: Stroke[], ends: 'round' | 'square' = 'round'): Mask {
  const mask = emptyMask(size);
  for (const { line, width } of strokes) {
    const tips = [line.slice(0, 2), line.slice(-2).reverse()];
    const isPastEnd = (x: number, y: number): boolean =>
      tips.some(
        ([tip, next]) =>
          Math.hypot(x - tip.x, y - tip.y) < width &&
          (x - tip.x) * (next.x - tip.x) + (y - tip.y) * (next.y - tip.y) < 0,
      );
    for (let i = 1; i < line.length; i++) {
      const edge = [line[i - 1], line[i]];
      const range = (axis: 'x' | 'y', limit: number): number[] => [
        Math.max(0, Math.floor(Math.min(edge[0][axis], edge[1][axis]) - width / 2)),
        Math.min(limit - 1, Math.max(edge[0][axis], edge[1][axis]) + width / 2),
      ];
      const [[left, right], [top, bottom]] = [range('x', size.width), range('y', size.height)];
      for (let y = top; y <= bottom; y++) {
        for (let x = left; x <= right; x++) {
          if (mask.data[y * size.width + x] || distanceToLine({ x, y }, edge) > width / 2) continue;
          if (ends === 'round' || !isPastEnd(x, y)) mask.data[y * size.width + x] = 1;
        }
      }
    }
  }
  return mask;
}

export function polar(degrees: number, radius: number, from: Point = { x: 0, y: 0 }): Point {
  const angle = (degrees * Math.PI) / 180;
  return { x: from.x + radius * Math.cos(angle), y: from.y + radius * Math.sin(angle) };
}

export function curve(steps: number, at: (share: number) => Point): Point[] {
  return Array.from({ length: steps + 1 }, (_, i) => at(i / steps));
}

export function straight(from: Point, to: Point, width: number): Stroke {
  return { line: curve(12, (t) => ({ x: from.x + (to.x - from.x) * t, y: from.y + (to.y - from.y) * t })), width };
}

/** Strokes around the origin, turned, enlarged and moved to the middle of a square, off the pixel grid. */
export function posed(strokes: Stroke[], side: number, degrees: number, size: number): Stroke[] {
  const { x: cos, y: sin } = polar(degrees, size);
  const centre = middleOf(side * size);
  return strokes.map(({ line, width }) => ({
    line: line.map(({ x, y }) => ({ x: centre.x + x * cos - y * sin, y: centre.y + x * sin + y * cos })),
    width: width * size,
  }));
}

export function middleOf(side: number): Point {
  return { x: side / 2 + 0.31, y: side / 2 - 0.17 };
}

export function square(side: number): Size {
  return { width: side, height: side };
}

export const EYE_SIDE = 640;
export const DISC_RADIUS = 60;
export const ARTERY_WIDTHS = [11, 10, 9, 8, 7, 6];
export const VEIN_WIDTHS = [14, 12, 11, 9, 8, 7];

/**
 * Vessels from the disc's edge to 4.5 radii, evenly around it.
 * They bend a little, as real ones do: a straight band along the pixel grid can only be drawn a whole number wide.
 */
export function spokes(widths: number[], firstAngle: number, bend = 12): Stroke[] {
  return widths.map((width, i) => ({
    line: curve(40, (t) => polar(firstAngle + 60 * i + bend * t, (1 + 3.5 * t) * DISC_RADIUS)),
    width,
  }));
}

export interface Eye {
  masks: VesselMasks;
  landmarks: { disc: Disc };
}

export function drawEye(
  degrees = 7,
  size = 1,
  arteries = spokes(ARTERY_WIDTHS, 0),
  veins = spokes(VEIN_WIDTHS, 30),
): Eye {
  const side = EYE_SIDE * size;
  const [artery, vein] = [arteries, veins].map((strokes) =>
    draw(square(side), posed(strokes, EYE_SIDE, degrees, size)),
  );
  return { masks: { artery, vein }, landmarks: { disc: { ...middleOf(side), radius: DISC_RADIUS * size } } };
}

export const SEMICIRCLE = curve(90, (t) => polar(180 * t, 50));
export const SINE = curve(200, (t) => ({ x: 200 * t - 100, y: 20 * Math.sin(4 * Math.PI * t) }));
export const LINE = straight({ x: -100, y: 0 }, { x: 100, y: 0 }, 0).line;

export function drawVessel(
  line: Point[],
  degrees: number,
  size: number,
  ends?: 'round' | 'square',
  width = 5,
): MeasureInput {
  const artery = draw(square(240 * size), posed([{ line, width }], 240, degrees, size), ends);
  return { masks: { artery, vein: emptyMask(artery) }, landmarks: {} };
}

export function pick({ measurements }: Measurements, id: string): Measurement {
  const found = measurements.find((measurement) => measurement.id === id);
  if (!found) throw new Error(`No measurement is called ${id}.`);
  return found;
}

export function valuesOf(input: MeasureInput, ...ids: string[]): number[] {
  const result = measureVessels(input);
  return ids.map((id) => pick(result, id).value ?? NaN);
}
