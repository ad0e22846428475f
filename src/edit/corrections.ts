/** One-click corrections. Each returns an Edit without applying it, or undefined when there is nothing to change. */
import type { ByClass, VesselMasks } from '../classes';
import type { VesselGraph } from '../graph/vessel-graph';
import { pixelsOfComponent } from '../image/components';
import type { Point } from '../image/image';
import { vesselAt } from './corrections-pick';
import { clearing } from './corrections-changes';
import type { Edit } from './edit';

export { joinPoints, type JoinGuide } from './corrections-join';
export { swapVessel, type SwapOptions } from './corrections-swap';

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
