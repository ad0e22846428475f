import workerpool from 'workerpool';

export type Pool = ReturnType<typeof workerpool.pool>;

/** Workers are processes: one that runs out of memory is killed alone, where a thread would take all with it. */
export function startPool(script: string, workers: number): Pool {
  return workerpool.pool(script, {
    workerType: 'process',
    maxWorkers: workers,
    // JSON would drop an undefined value, and with it the value's column.
    forkOpts: { serialization: 'advanced' },
  });
}

export function serve(methods: Parameters<typeof workerpool.worker>[0]): void {
  // Ctrl-C reaches every process of a job, and the main one decides when to stop.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
  workerpool.worker(methods);
}

export const CRASHED = 'The work on this file crashed, most likely for lack of memory.';

export function isCrash(error: unknown): boolean {
  return error instanceof workerpool.TerminateError;
}
