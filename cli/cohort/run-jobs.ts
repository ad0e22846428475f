import { CRASHED, isCrash, startPool, type Pool } from '../../library/pool.ts';
import { InputError, messageOf } from '../../src/errors.ts';
import { printable, startProgress } from '../terminal/progress.ts';
import type { Task } from './do-job.ts';
import type { Lock } from './lock.ts';
import type { Job, Plan } from './plan.ts';
import { commit, finishCommit, type Successor } from './staging.ts';
import { failedRow, unfinished } from './unfinished.ts';

export interface Workers<Setup> {
  /** A module that serves `check(setup)` and `run(task)`. */
  script: string;
  /** How many workers run this many jobs, and what each of them is given. */
  setupFor(jobs: number): { workers: number; setup: Setup };
}

export interface Tally {
  done: number;
  failed: number;
}

/** Only this process changes the folder, so a worker that outlives it can do no harm. */
export async function runJobs<Setup>(
  lock: Lock,
  { jobs, remaking }: Plan,
  { script, setupFor }: Workers<Setup>,
): Promise<Tally> {
  const tally = { done: 0, failed: 0 };
  if (jobs.length === 0) return tally;
  const { workers, setup } = setupFor(jobs.length);
  const pool = startPool(script, workers);
  const each = <T>(work: () => PromiseLike<T>): PromiseLike<T>[] => Array.from({ length: workers }, work);
  try {
    // A bad option must fail before any earlier result is touched.
    await Promise.all(each(async () => pool.exec('check', [setup]))).catch((error: unknown) => {
      throw new InputError(messageOf(error), { cause: error });
    });
    if (remaking) console.error(printable(remaking));
    const queue = jobs.toReversed();
    const progress = startProgress(jobs.length);
    const stop = (): void => {
      queue.length = 0;
      progress.report('Stopping after the pictures in hand.');
    };
    process.once('SIGINT', stop).once('SIGTERM', stop);
    const work = async (): Promise<void> => {
      try {
        for (let job = queue.pop(); job; job = queue.pop()) {
          const failures = await runJob(lock, pool, job, setup);
          failures.forEach(progress.report);
          tally[failures.length > 0 ? 'failed' : 'done']++;
          progress.advance();
        }
      } finally {
        queue.length = 0;
      }
    };
    const outcomes = await Promise.allSettled(each(work));
    progress.stop();
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  } finally {
    await pool.terminate();
  }
  return tally;
}

/** Returns what went wrong. */
async function runJob<Setup>({ folder, newStaging }: Lock, pool: Pool, job: Job, setup: Setup): Promise<string[]> {
  if (!folder.entry(job.stem)) folder.save(unfinished(job));
  const task: Task<Setup, object> = { job, setup, staging: newStaging() };
  let successor: Successor;
  try {
    successor = (await pool.exec('run', [task])) as Successor;
  } catch (error) {
    if (!isCrash(error)) {
      // The disk may be full.
      finishCommit(folder, task.staging);
      throw error;
    }
    successor = { ...unfinished(job), status: 'failed', rows: [failedRow(job, CRASHED)] };
  }
  const undelivered = commit(folder, task.staging, successor);
  return [
    ...successor.rows
      .filter(({ status }) => status === 'failed')
      .map(({ frame, reason }) => `${job.label}${Number(frame) > 1 ? `, frame ${frame}` : ''}: ${reason}`),
    ...undelivered.map((name) => `${job.label}: ${inTheWay(folder.pathOf(name))}`),
  ];
}

export function inTheWay(file: string): string {
  return `${file} is not as tffm wrote it, so it was not replaced. Move it away and run again to get tffm's.`;
}
