/** A skeleton as nodes joined by chains of pixels, while it is still being tidied. */
export interface Knot {
  pixel: number;
  /** A chain that returns to its own knot is listed twice. */
  chains: Chain[];
}

export interface Chain {
  from: Knot;
  to: Knot;
  /** From the first knot's pixel to the last's. */
  pixels: number[];
}

const MAX_LINKS = 4;

/** Splits a skeleton, given in raster order, at its ends and branch points. A bare ring gets one knot. */
export function traceSkeleton(skeleton: Int32Array, width: number): Set<Knot> {
  const { links, degree } = linkNeighbours(skeleton, width);
  const knots = new Map<number, Knot>();
  const walked = new Uint8Array(skeleton.length);

  const leave = (start: number, from: Knot): void => {
    for (let k = 0; k < degree[start]; k++) {
      let [previous, at] = [start, links[start * MAX_LINKS + k]];
      if (degree[at] === 2 ? walked[at] : at < start) continue;
      const pixels = [from.pixel];
      while (degree[at] === 2 && at !== start) {
        walked[at] = 1;
        pixels.push(skeleton[at]);
        const next = links[at * MAX_LINKS + Number(links[at * MAX_LINKS] === previous)];
        previous = at;
        at = next;
      }
      const to = knots.get(at) ?? from;
      pixels.push(to.pixel);
      const chain = { from, to, pixels };
      from.chains.push(chain);
      to.chains.push(chain);
    }
  };

  skeleton.forEach((pixel, i) => {
    if (degree[i] !== 2) knots.set(i, { pixel, chains: [] });
  });
  for (const [i, knot] of knots) leave(i, knot);
  skeleton.forEach((pixel, i) => {
    if (degree[i] !== 2 || walked[i]) return;
    const knot = { pixel, chains: [] };
    knots.set(i, knot);
    leave(i, knot);
  });
  return new Set(knots.values());
}

/** A diagonal counts only where no pixel beside it makes the same link, or each stair step would be a junction. */
function linkNeighbours(skeleton: Int32Array, width: number): { links: Int32Array; degree: Uint8Array } {
  const links = new Int32Array(skeleton.length * MAX_LINKS);
  const degree = new Uint8Array(skeleton.length);
  const link = (a: number, b: number): void => {
    links[a * MAX_LINKS + degree[a]++] = b;
    links[b * MAX_LINKS + degree[b]++] = a;
  };
  for (let i = 0, below = 0; i < skeleton.length; i++) {
    const pixel = skeleton[i];
    const x = pixel % width;
    const hasWest = x > 0 && skeleton[i - 1] === pixel - 1;
    const hasEast = x < width - 1 && skeleton[i + 1] === pixel + 1;
    if (hasEast) link(i, i + 1);
    while (below < skeleton.length && skeleton[below] < pixel + width) below++;
    if (skeleton[below] === pixel + width) {
      link(i, below);
      continue;
    }
    if (x > 0 && !hasWest && skeleton[below - 1] === pixel + width - 1) link(i, below - 1);
    if (x < width - 1 && !hasEast && skeleton[below] === pixel + width + 1) link(i, below);
  }
  return { links, degree };
}
