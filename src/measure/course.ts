import { toWall } from '../graph/centreline.ts';
import type { VesselGraph, VesselNode, VesselSegment } from '../graph/vessel-graph.ts';
import { direction, moved } from '../image/geometry.ts';
import { distance, norm, valueAt, type Mask, type Point } from '../image/image.ts';
import { median } from '../statistics.ts';
import { evenlySpaced, fitCurve, type CurvePoint } from './curve.ts';
import { freeEnd } from './free-end.ts';

/** A point on a vessel's axis, in square pixels. */
export interface Station extends Point {
  /** NaN at junctions and crossings, where the mask holds more than this vessel. */
  width: number;
  /** NaN inside junctions, where the skeleton bends and the vessel does not. */
  curvature: number;
}

/** One segment of the vessel graph, centred between its walls. Its stations run from node `from` to node `to`. */
export interface Course {
  stations: Station[];
  from: number;
  to: number;
  /** Absent if the whole segment lies in junctions and crossings. */
  width?: number;
  isLeftOut: boolean;
}

/** The step, and with it the smoothing, follows the vessel's width, so results hold at any resolution. */
const STEPS_PER_WIDTH = 4.5;
/** The stations whose mean bend a free end is grown along. */
const END_BEND = 12;
/** How far a junction disturbs its vessels, in radii of its node. */
const JUNCTION_REACH = 1.5;

/** @param other The other class's mask, whose crossings give no width. */
export function traceCourses(graph: VesselGraph, mask: Mask, other: Mask | undefined, stretch: number): Course[] {
  return graph.segments.map((segment) => {
    const { from, to } = segment;
    const stations = traceStations(segment, [graph.nodes[from], graph.nodes[to]], mask, other, stretch);
    return { stations, from, to, width: widthOf(stations), isLeftOut: false };
  });
}

/**
 * The median, refined to the mean of the widths near it.
 * A mask's widths come in steps of up to a pixel, and the bare median would land on one of them.
 */
export function widthOf(stations: Station[]): number | undefined {
  const widths: number[] = [];
  for (const { width } of stations) if (width > 0) widths.push(width);
  if (widths.length < 3) return undefined;
  const middle = median(widths);
  const tolerance = Math.max(1.25, 0.15 * middle);
  let total = 0;
  let count = 0;
  for (const width of widths) {
    if (Math.abs(width - middle) > tolerance) continue;
    total += width;
    count++;
  }
  return count > 0 ? total / count : middle;
}

function traceStations(
  segment: VesselSegment,
  ends: VesselNode[],
  mask: Mask,
  other: Mask | undefined,
  stretch: number,
): Station[] {
  const rough = median(everyNth(segment.widths));
  const step = Math.max(1, rough / STEPS_PER_WIDTH);
  const isFree = ends.map((node) => node.segments.length === 1);
  // Thinning hooks a free end towards a corner, so that stretch is dropped and grown back below.
  const [head, tail] = ends.map((node, i) => (isFree[i] ? 1.3 * rough : JUNCTION_REACH * node.radius + 1));
  const unmeasured = (point: Point): Station => ({
    x: point.x * stretch,
    y: point.y / stretch,
    width: NaN,
    curvature: NaN,
  });
  const skeleton = skeletonOf(segment, Math.floor(step));
  if (segment.length - head - tail < 4 * step) return skeleton.map(unmeasured);

  const cutAt = (point: Point, dx: number, dy: number): Cut => cutAcross(point, dx, dy, rough, mask, other);
  const cuts = fitCurve(evenlySpaced(skeleton, step, head, segment.length - tail)).map((at) => cutAt(at, at.dx, at.dy));
  for (const grows of isFree) {
    cuts.reverse();
    for (let added = 0; grows && added < 3 * STEPS_PER_WIDTH; added++) {
      const tip = cuts[cuts.length - 1];
      const ahead = direction(cuts[Math.max(0, cuts.length - 5)], tip);
      if (toWall(mask, tip.x, tip.y, ahead.x, ahead.y) < 0.6 * rough + step) break;
      cuts.push(cutAt(moved(tip, ahead, step), ahead.x, ahead.y));
    }
  }
  const curve = fitCurve(cuts);
  const stations = curve.map((point, i) => squared(point, cuts[i].width, stretch));
  const radius = (widthOf(stations) ?? rough) / 2;
  const [start, end] = [curve[0], curve[curve.length - 1]].map((point, i) => {
    if (!isFree[i]) return unmeasured({ x: ends[i].x, y: ends[i].y });
    const last = i === 0 ? curve.slice(0, END_BEND) : curve.slice(-END_BEND);
    const curvature = last.reduce((total, at) => total + at.curvature, 0) / last.length;
    return squared(
      freeEnd({ x: point.x, y: point.y, dx: point.dx, dy: point.dy, curvature }, i === 0 ? -1 : 1, radius, mask),
      NaN,
      stretch,
    );
  });
  return [start, ...stations, end];
}

/** The middle of a vessel, and its width there. */
interface Cut extends Point {
  width: number;
}

function cutAcross({ x, y }: Point, dx: number, dy: number, usualWidth: number, mask: Mask, other?: Mask): Cut {
  const left = toWall(mask, x, y, -dy, dx);
  const right = toWall(mask, x, y, dy, -dx);
  const isCrossed =
    other !== undefined &&
    (valueAt(other, x, y) ||
      valueAt(other, x - dy * (left - 1), y + dx * (left - 1)) ||
      valueAt(other, x + dy * (right - 1), y - dx * (right - 1)));
  // A bulge in one wall is a twig or a blot, not a bend.
  const shift = left + right > 1.3 * usualWidth + 1 ? 0 : (left - right) / 2;
  return { x: x - dy * shift, y: y + dx * shift, width: isCrossed ? NaN : left + right };
}

/** A stretch that keeps areas changes widths and curvatures by how much it lengthens the tangent. */
function squared({ x, y, dx, dy, curvature }: CurvePoint, width: number, stretch: number): Station {
  const gain = norm(dx * stretch, dy / stretch);
  return { x: x * stretch, y: y / stretch, width: width / gain, curvature: curvature / (gain * gain * gain) };
}

function skeletonOf({ x, y }: VesselSegment, stride: number): Point[] {
  const points: Point[] = [];
  for (let i = 0; i < x.length - 1; i += stride) points.push({ x: x[i], y: y[i] });
  points.push({ x: x[x.length - 1], y: y[x.length - 1] });
  return points;
}

function everyNth(values: Float32Array): number[] {
  const picked: number[] = [];
  for (let i = 0; i < values.length; i += Math.ceil(values.length / 32)) picked.push(values[i]);
  return picked;
}

/** Station by station from one of its nodes. */
export function stationsFrom({ stations, from }: Course, node: number): Station[] {
  return from === node ? stations : stations.toReversed();
}

/** The length over which a width could be taken. */
export function measuredLength(stations: Station[]): number {
  let length = 0;
  for (let i = 1; i < stations.length; i++) if (stations[i].width > 0) length += distance(stations[i - 1], stations[i]);
  return length;
}
