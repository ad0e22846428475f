import stored from '../../models/check.json' with { type: 'json' };
import type { ModelName } from './models.ts';
import type { Network } from './network.ts';

/** In logits. docs/backends.md has what right and wrong backends reach. */
export const CHECK_TOLERANCE = 0.05;

/** A backend ran a network without any error, and miscomputed it. */
export class WrongAnswer extends Error {
  override readonly name = 'WrongAnswer';
}

/** Runs a shipped network on a fixed picture, and rejects unless it gives the answer stored with its graph. */
export async function checkNetwork(network: Network, name: ModelName): Promise<void> {
  const gap = await gapFromAnswer(network, name);
  if (!(gap <= CHECK_TOLERANCE)) {
    throw new WrongAnswer(`The network "${name}" gave a wrong answer in its check, by ${gap.toFixed(2)} in a logit.`);
  }
}

export async function gapFromAnswer(network: Network, name: ModelName): Promise<number> {
  const found = summarise(await network.run(checkPicture(network.side)), network.side);
  return Math.max(...stored.answers[name].map((value, i) => Math.abs(found[i] - value)));
}

function checkPicture(side: number): Float32Array {
  const { picture } = stored;
  const bytes = atob(picture.planes);
  const nearest = Int32Array.from({ length: side }, (_, i) => (i * picture.side) / side);
  const rgb = new Float32Array(3 * side * side);
  for (let row = 0, at = 0; row < 3 * side; row++) {
    const start = (Math.floor(row / side) * picture.side + nearest[row % side]) * picture.side;
    for (let x = 0; x < side; x++) rgb[at++] = bytes.charCodeAt(start + nearest[x]) / 255;
  }
  return rgb;
}

/** The least, mean and greatest logit of each cell of each plane, as `tffm-training ship` stores them. */
function summarise(logits: Float32Array, side: number): number[] {
  const cell = side / stored.grid;
  const summary: number[] = [];
  for (let top = 0; top * side < logits.length; top += cell) {
    for (let left = 0; left < side; left += cell) {
      let [least, total, greatest] = [Infinity, 0, -Infinity];
      for (let y = top; y < top + cell; y++) {
        for (let at = y * side + left, end = at + cell; at < end; at++) {
          least = Math.min(least, logits[at]);
          greatest = Math.max(greatest, logits[at]);
          total += logits[at];
        }
      }
      summary.push(least, total / cell ** 2, greatest);
    }
  }
  return summary;
}
