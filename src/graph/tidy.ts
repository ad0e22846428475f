import { distance, pointOf, valueAt, type Mask } from '../image/image.ts';
import type { Chain, Knot } from './trace.ts';

const RAYS = Array.from({ length: 16 }, (_, i) => [Math.cos((i * Math.PI) / 8), Math.sin((i * Math.PI) / 8)]);

/** The distance from a pixel to the mask's edge. */
export function radiusAt(mask: Mask, pixel: number): number {
  const { x, y } = pointOf(pixel, mask.width);
  let reach = 1;
  while (RAYS.every(([dx, dy]) => valueAt(mask, x + dx * reach, y + dy * reach))) reach++;
  return reach - 0.5;
}

/**
 * Removes what thinning adds to a vessel: spurs from bumps in its wall, rings around pinholes,
 * and one junction split in two. All limits follow the vessel's own radius, so they hold at any resolution.
 */
export function tidy(knots: Set<Knot>, mask: Mask): void {
  const radii = new Map<Knot, number>();
  const radius = (knot: Knot): number => {
    const known = radii.get(knot) ?? radiusAt(mask, knot.pixel);
    radii.set(knot, known);
    return known;
  };
  const isJunction = (knot: Knot): boolean => knot.chains.length > 2;
  const span = ({ from, to }: Chain): number =>
    distance(pointOf(from.pixel, mask.width), pointOf(to.pixel, mask.width));
  const isShorter = (chain: Chain, limit: number): boolean => Math.max(span(chain), chain.pixels.length - 1) < limit;

  const tidyOnce = (knot: Knot): boolean => {
    for (const chain of knot.chains.toSorted((a, b) => a.pixels.length - b.pixels.length)) {
      const other = farEnd(chain, knot);
      if (other.chains.length === 1) {
        if (!isJunction(knot) || !isShorter(chain, 2 * radius(knot) + 2)) continue;
        cut(chain);
        knots.delete(other);
        return true;
      }
      const reach = radius(knot) + radius(other);
      const isRing =
        knot.chains.filter((twin) => farEnd(twin, knot) === other && isShorter(twin, 3 * reach + 4)).length > 1;
      if (isRing && isShorter(chain, 3 * reach + 4)) {
        cut(chain);
        return true;
      }
      if (other !== knot && isJunction(knot) && isJunction(other) && isShorter(chain, reach / 2 + 1.5)) {
        absorb(knot, chain);
        knots.delete(other);
        return true;
      }
    }
    return false;
  };

  for (let changed = true; changed;) {
    changed = false;
    for (const knot of knots) {
      while (knot.chains.length > 1 && tidyOnce(knot)) changed = true;
      if (knot.chains.length === 2 && knot.chains[0] !== knot.chains[1]) {
        dissolve(knot);
        knots.delete(knot);
        changed = true;
      }
    }
  }
}

function farEnd(chain: Chain, knot: Knot): Knot {
  return chain.from === knot ? chain.to : chain.from;
}

function pixelsFrom(chain: Chain, knot: Knot): number[] {
  return chain.from === knot ? chain.pixels : chain.pixels.toReversed();
}

function cut(chain: Chain): void {
  for (const knot of [chain.from, chain.to]) knot.chains = knot.chains.filter((other) => other !== chain);
}

/** Moves the chains at the far end of a short link onto this knot. */
function absorb(knot: Knot, link: Chain): void {
  const other = farEnd(link, knot);
  const lead = pixelsFrom(link, knot).slice(0, -1);
  cut(link);
  for (const chain of other.chains) {
    Object.assign(chain, { pixels: lead.concat(pixelsFrom(chain, other)), to: farEnd(chain, other), from: knot });
    knot.chains.push(chain);
  }
}

/** Joins the two chains of a knot that is no longer a junction. */
function dissolve(knot: Knot): void {
  const [first, second] = knot.chains;
  const [from, to] = [farEnd(first, knot), farEnd(second, knot)];
  const joined = { from, to, pixels: pixelsFrom(first, from).concat(pixelsFrom(second, knot).slice(1)) };
  from.chains[from.chains.indexOf(first)] = joined;
  to.chains[to.chains.indexOf(second)] = joined;
}
