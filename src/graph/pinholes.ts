import type { Runs } from '../image/components';
import type { Mask } from '../image/image';

/** The mask without holes of one pixel, which the pixel grid leaves in sharp forks. It is copied only if it has any. */
export function withoutPinholes(mask: Mask, { from, to }: Runs): Mask {
  const { width, data } = mask;
  const holes = to.filter(
    (hole, run) =>
      from[run + 1] === hole + 1 &&
      hole % width > 0 &&
      hole % width < width - 1 &&
      data[hole - width] &&
      data[hole + width],
  );
  if (holes.length === 0) return mask;
  const filled = data.slice();
  for (const hole of holes) filled[hole] = 1;
  return { ...mask, data: filled };
}
