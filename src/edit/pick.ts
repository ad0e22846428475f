import type { VesselGraph } from '../graph/vessel-graph.ts';
import { classEntries, type ByClass, type VesselClass, type VesselMasks } from '../image/classes.ts';
import { componentAt } from '../image/components.ts';
import { distance, norm, type Mask, type Point } from '../image/image.ts';
import { median } from '../statistics.ts';

/** The vessel that a click means. */
export interface Hit {
  name: VesselClass;
  mask: Mask;
  graph: VesselGraph;
  component: number;
  /** Absent in a speck, which has no centreline. */
  segment?: number;
  /** The nearest point of the centreline. */
  centre: Point;
  /** From the click to the mask, in pixels. */
  gap: number;
}

/** The nearest vessel of each class within the tolerance, nearest first. In a crossing, the nearer centreline wins. */
export function vesselsAt(masks: VesselMasks, graphs: ByClass<VesselGraph>, click: Point, tolerance: number): Hit[] {
  const hits = classEntries(graphs).flatMap<Hit>(([name, graph]) => {
    const mask = masks[name];
    const nearest = nearestPixel(graph, click, tolerance);
    if (!mask || !nearest) return [];
    const component = componentAt(graph.components, nearest.y * mask.width + nearest.x) ?? 0;
    return [
      { name, mask, graph, component, gap: distance(nearest, click), ...nearestCentre(graph, component, nearest) },
    ];
  });
  return hits.sort((a, b) => a.gap - b.gap || distance(a.centre, click) - distance(b.centre, click));
}

export function vesselAt(...query: Parameters<typeof vesselsAt>): Hit | undefined {
  return vesselsAt(...query)[0];
}

function nearestPixel({ components }: VesselGraph, click: Point, tolerance: number): Point | undefined {
  const { width, height, rowStart, from, to } = components;
  const [column, row] = [Math.round(click.x), Math.round(click.y)];
  let nearest: Point | undefined;
  let least = tolerance;
  for (let y = Math.max(0, Math.ceil(row - tolerance)); y <= Math.min(height - 1, row + tolerance); y++) {
    for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
      const x = Math.max(from[run] - y * width, Math.min(to[run] - y * width - 1, column));
      const gap = norm(x - column, y - row);
      if (gap <= least) [nearest, least] = [{ x, y }, gap];
    }
  }
  return nearest;
}

function nearestCentre({ segments }: VesselGraph, component: number, point: Point): Pick<Hit, 'segment' | 'centre'> {
  let nearest: Pick<Hit, 'segment' | 'centre'> = { centre: point };
  let least = Infinity;
  segments.forEach(({ x, y, component: owner }, segment) => {
    if (owner !== component) return;
    for (let i = 0; i < x.length; i++) {
      const gap = norm(x[i] - point.x, y[i] - point.y);
      if (gap < least) [nearest, least] = [{ segment, centre: { x: x[i], y: y[i] } }, gap];
    }
  });
  return nearest;
}

export function widthOf({ graph, segment, component }: Hit): number {
  return segment === undefined ? Math.sqrt(graph.components.areas[component]) : median(graph.segments[segment].widths);
}
