import { toWall } from '../graph/centreline';
import type { VesselGraph, VesselNode, VesselSegment } from '../graph/vessel-graph';
import { distance, norm, valueAt, type Mask, type Point } from '../image/image';
import { median } from '../statistics';
import { evenlySpaced, fitCurve, type CurvePoint } from './curve';
import { moved } from './geometry';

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
  isExcluded: boolean;
}

/** The step, and with it the smoothing, follows the vessel's width, so results hold at any resolution. */
const STEPS_PER_WIDTH = 4.5;
/** How far a junction disturbs its vessels, in radii of its node. */
const JUNCTION_REACH = 1.5;

/** @param other The other class's mask, whose crossings give no width. */
export function traceCourses(graph: VesselGraph, mask: Mask, other: Mask | undefined, stretch: number): Course[] {
  return graph.segments.map((segment) => {
    const { from, to } = segment;
    const stations = traceStations(segment, [graph.nodes[from], graph.nodes[to]], mask, other, stretch);
    return { stations, from, to, width: widthOf(stations), isExcluded: false };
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
  const near = widths.filter((width) => Math.abs(width - middle) <= Math.max(1.25, 0.15 * middle));
  return near.length > 0 ? near.reduce((a, b) => a + b) / near.length : middle;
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
  const [head, tail] = ends.map((node, i) => (isFree[i] ? 0.75 * rough : JUNCTION_REACH * node.radius + 1));
  const unmeasured = (point: Point): Station => squared({ ...point, dx: 1, dy: 0, curvature: NaN }, NaN, stretch);
  const skeleton = skeletonOf(segment, Math.floor(step));
  if (segment.length - head - tail < 4 * step) return skeleton.map(unmeasured);

  const widths: number[] = [];
  const centred = fitCurve(evenlySpaced(skeleton, step, head, segment.length - tail)).map(({ x, y, dx, dy }) => {
    const left = toWall(mask, x, y, -dy, dx);
    const right = toWall(mask, x, y, dy, -dx);
    const isCrossed =
      other !== undefined &&
      (valueAt(other, x, y) ||
        valueAt(other, x - dy * (left - 1), y + dx * (left - 1)) ||
        valueAt(other, x + dy * (right - 1), y - dx * (right - 1)));
    widths.push(isCrossed ? NaN : left + right);
    // A bulge in one wall is a twig or a blot, not a bend.
    const shift = left + right > 1.3 * rough + 1 ? 0 : (left - right) / 2;
    return { x: x - dy * shift, y: y + dx * shift };
  });
  const curve = fitCurve(centred);
  const stations = curve.map((point, i) => squared(point, widths[i], stretch));
  const radius = (widthOf(stations) ?? rough) / 2;
  const [start, end] = [curve[0], curve[curve.length - 1]].map((point, i) => {
    if (!isFree[i]) return unmeasured({ x: ends[i].x, y: ends[i].y });
    const inner = curve[i === 0 ? Math.min(curve.length - 1, 4) : Math.max(0, curve.length - 5)];
    return squared(freeEnd(point, inner.curvature, i === 0 ? -1 : 1, radius, mask), NaN, stretch);
  });
  return [start, ...stations, end];
}

/** Follows the vessel's bend on to the centre of its rounded tip, or to the very end where it is cut off square. */
function freeEnd(last: CurvePoint, curvature: number, sense: number, radius: number, mask: Mask): CurvePoint {
  const across = { x: -last.dy, y: last.dx };
  const heading = (reach: number): Point => {
    const ahead = moved({ x: sense * last.dx, y: sense * last.dy }, across, (curvature * reach) / 2);
    const length = norm(ahead.x, ahead.y);
    return { x: ahead.x / length, y: ahead.y / length };
  };
  const ahead = heading(2.5 * radius);
  const toTip = (offsets: number[]): number =>
    offsets.reduce((total, offset) => {
      const { x, y } = moved(last, across, offset * radius);
      return total + toWall(mask, x, y, ahead.x, ahead.y) / offsets.length;
    }, 0);
  const [middle, flanks] = [toTip([-0.25, 0, 0.25]), toTip([-0.7, -0.6, 0.6, 0.7])];
  // On a round tip the flanks end 0.22 radii before the middle.
  const isSquare = middle - flanks < 0.11 * radius;
  const reach = isSquare ? middle : (middle - 0.98 * radius + flanks - 0.76 * radius) / 2;
  const bounded = Math.max(0, Math.min(4 * radius, reach));
  return { ...last, ...moved(last, heading(bounded), bounded), curvature };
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

function everyNth(values: Float32Array): Float32Array {
  const stride = Math.ceil(values.length / 32);
  return values.filter((_, i) => i % stride === 0);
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
