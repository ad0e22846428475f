/** One-click corrections. Each returns an Edit without applying it, or undefined when there is nothing to change. */
import type { VesselGraph } from '../graph/vessel-graph.ts';
import type { ByClass, VesselMasks } from '../image/classes.ts';
import { pixelsOfComponent } from '../image/components.ts';
import type { Edit } from '../image/edit.ts';
import type { Point } from '../image/image.ts';
import { clearing } from '../image/pixel-changes.ts';
import { vesselAt } from './pick.ts';

export { joinPoints, type JoinGuide } from './join.ts';
export { swapVessel, type SwapOptions } from './swap.ts';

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
