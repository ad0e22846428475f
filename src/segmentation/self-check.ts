import expected from '../../models/self-check.json';
import type { Network } from './network';

const TOLERANCE = 0.01;

/** Evenly spread logits of models/self-check.onnx, a small graph with a TFFM block, on a fixed pattern. */
export async function selfCheckOutput(network: Network): Promise<number[]> {
  const rgb = Float32Array.from(
    { length: 3 * network.side ** 2 },
    (_, i) => 0.5 + 0.5 * Math.sin(i * 0.37 + Math.sqrt(i)),
  );
  return [...(await network.run(rgb)).filter((_, i) => i % 97 === 0)];
}

/** Some GPU drivers miscompute without any error. */
export async function requireCorrectBackend(network: Network): Promise<void> {
  const found = await selfCheckOutput(network);
  if (!expected.every((value, i) => Math.abs(found[i] - value) <= TOLERANCE)) {
    throw new Error('It gave a wrong answer in its self-check.');
  }
}
