import { CLASS_COLOURS, classEntries, type VesselMasks } from '../../src/image/classes.ts';
import { findRuns } from '../../src/image/components.ts';
import type { RgbImage } from '../../src/image/image.ts';

const OPACITY = 0.6;

/** The photograph with its vessels tinted. A crossing takes both tints. */
export function overlayOf(image: RgbImage, masks: VesselMasks): RgbImage {
  const data = image.data.slice();
  for (const [name, mask] of classEntries(masks)) {
    const colour = CLASS_COLOURS[name];
    const { from, to } = findRuns(mask);
    from.forEach((start, run) => {
      for (let at = 3 * start; at < 3 * to[run]; at++) data[at] += OPACITY * (colour[at % 3] - data[at]);
    });
  }
  return { ...image, data };
}
