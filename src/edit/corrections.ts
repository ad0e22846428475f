/** One-click corrections. Each returns an Edit without applying it, or undefined when there is nothing to change. */
import type { ByClass, VesselMasks } from '../classes.ts';
import type { VesselGraph } from '../graph/vessel-graph.ts';
import { pixelsOfComponent } from '../image/components.ts';
import type { Point } from '../image/image.ts';
import { vesselAt } from './corrections-pick.ts';
import { clearing } from './corrections-changes.ts';
import type { Edit } from './edit.ts';

export { joinPoints, type JoinGuide } from './corrections-join.ts';
export { swapVessel, type SwapOptions } from './corrections-swap.ts';

/** Removes the connected piece under a click, from its own class only. */
export function removeFragment(
  masks: VesselMasks,
  graphs: ByClass<VesselGraph>,
  click: Point,
  tolerance: number,
): Edit | undefined {
  const hit = vesselAt(masks, graphs, click, tolerance);
  return hit && { [hit.name]: clearing(pixelsOfComponent(hit.graph.components, hit.component)) };
}
