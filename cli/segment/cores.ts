const CORES_PER_WORKER = 4;

/**
 * Photographs side by side use cores better than one network's threads do, but each needs its own memory.
 * With two workers or more, one decodes and writes while another runs the network.
 */
export function divideCores(cores: number, jobs: number): { workers: number; threadsEach: number } {
  const workers = Math.min(jobs, cores, Math.max(2, Math.ceil(cores / CORES_PER_WORKER)));
  return { workers, threadsEach: Math.ceil(cores / workers) };
}
