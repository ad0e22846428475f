import type { VesselGraph } from '../graph/vessel-graph.ts';
import type { ByClass, VesselMasks } from '../image/classes.ts';
import type { Edit } from '../image/edit.ts';
import { distance, type Point, type RgbImage } from '../image/image.ts';
import { setting } from '../image/pixel-changes.ts';
import { strokePixels } from '../image/stroke.ts';
import type { Prediction } from '../inference/prediction.ts';
import { pathFinder } from '../repair/path.ts';
import { scoresOf } from '../repair/scores.ts';
import { vesselsAt, widthOf } from './pick.ts';

/** What shows the way: the network's output or, for masks from an archive, the photograph. */
export type JoinGuide = Prediction | RgbImage;

/** The lattice grows coarser beyond this many cells between the two points, which bounds the time. */
const MAX_CELLS = 80;
/** The cost of a sure vessel against background's 1. It keeps paths from long detours. */
const LEAST_COST = 0.05;

/**
 * Joins two points along the most likely path, as wide as the vessels there. One of them may lie off any vessel,
 * which extends the other. Where the two differ in class, the first click decides.
 */
export function joinPoints(
  masks: VesselMasks,
  graphs: ByClass<VesselGraph>,
  clicks: [Point, Point],
  tolerance: number,
  guide: JoinGuide,
): Edit | undefined {
  const [first, second] = clicks.map((click) => vesselsAt(masks, graphs, click, tolerance));
  const lead = first.find(({ name }) => second.some((hit) => hit.name === name)) ?? first.at(0) ?? second.at(0);
  if (!lead) return undefined;
  const ends = [first, second].map((hits) => hits.find(({ name }) => name === lead.name));
  const [start, end] = ends
    .map((hit, i) => hit?.centre ?? clicks[i])
    .map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
  const [startWidth, endWidth] = ends.map((hit) => widthOf(hit ?? lead));
  // A branch does not swell to its trunk's width.
  const widest = 1.5 * Math.min(startWidth, endWidth);

  const span = distance(start, end);
  const step = Math.max(1, Math.ceil(span / MAX_CELLS));
  const absenceAt = 'logits' in guide ? scoresOf(guide).absenceAt : absenceInPhotograph(guide, widest);
  const reach = 1.25 * span + 2 * widest;
  const [path] = pathFinder(
    step,
    reach,
  )({
    start,
    costAt: (x, y) =>
      distance({ x, y }, start) + distance({ x, y }, end) > 2 * reach - span + 2 * step
        ? Infinity
        : LEAST_COST + Math.max(0, absenceAt(x, y)) ** 2,
    goalAt: (x, y) => (Math.max(Math.abs(x - end.x), Math.abs(y - end.y)) <= step / 2 ? 0 : undefined),
    goals: 1,
  });
  if (!path) return undefined;
  const area = 'logits' in guide ? guide.field : guide;
  const pixels = strokePixels([...path.line, end], [Math.min(widest, startWidth), Math.min(widest, endWidth)], area);
  const set = pixels.filter((pixel) => lead.mask.data[pixel] === 0);
  return set.length > 0 ? { [lead.name]: setting(set) } : undefined;
}

/** A vessel is darker in green than both its sides. 1 on flat ground, and a half at this contrast. */
const FAINT_CONTRAST = 0.02;

function absenceInPhotograph({ width, height, data }: RgbImage, vesselWidth: number): (x: number, y: number) => number {
  const flank = Math.ceil(vesselWidth);
  const slant = Math.round(flank * Math.SQRT1_2);
  const blur = Math.ceil(vesselWidth / 8);
  const greenAt = (x: number, y: number): number =>
    data[3 * (Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x))) + 1];
  const brightness = (x: number, y: number): number =>
    1 + greenAt(x, y) + greenAt(x - blur, y) + greenAt(x + blur, y) + greenAt(x, y - blur) + greenAt(x, y + blur);
  return (x, y) => {
    if (x < 0 || y < 0 || x >= width || y >= height) return Infinity;
    const sides = (dx: number, dy: number): number => Math.min(brightness(x - dx, y - dy), brightness(x + dx, y + dy));
    const around = Math.max(sides(flank, 0), sides(0, flank), sides(slant, slant), sides(slant, -slant));
    return 1 / (1 + Math.max(0, 1 - brightness(x, y) / around) / FAINT_CONTRAST);
  };
}
