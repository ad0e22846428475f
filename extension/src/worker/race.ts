import type { ModelName } from '../../../src/inference/models.ts';
import { t } from '../translate.ts';
import { Cancelled, TooSlow } from './errors.ts';
import type { Runner } from './runner.ts';

/** A pass this quick leaves a reader nothing to gain, so WebAssembly is not even fetched. */
const QUICK_MS = 200;
const MOST_PASSES = 3;
const MOST_TIMING_MS = 3000;

/** Rejects if WebAssembly runs the network faster than this runner's GPU does. */
export async function requireFasterGpu(gpu: Runner, name: ModelName): Promise<void> {
  const onGpu = await bestTime(gpu, name);
  if (onGpu <= QUICK_MS) return;
  const onCpu = await gpu
    .withAnother(async (cpu) => {
      await cpu.start('wasm');
      return bestTime(cpu, name);
    })
    .catch((error: unknown) => {
      if (error instanceof Cancelled) throw error;
      return Infinity;
    });
  if (onGpu <= onCpu) return;
  const seconds = { gpu: (onGpu / 1000).toFixed(2), cpu: (onCpu / 1000).toFixed(2) };
  throw new TooSlow(t('The GPU is slower here: {gpu} s against {cpu} s.', seconds));
}

/** The page may be drawing during any one pass. */
async function bestTime(runner: Runner, name: ModelName): Promise<number> {
  let best = Infinity;
  for (let pass = 0, spent = 0; pass < MOST_PASSES && spent < MOST_TIMING_MS && best > QUICK_MS; pass++) {
    const milliseconds = await runner.time(name);
    best = Math.min(best, milliseconds);
    spent += milliseconds;
  }
  return best;
}
