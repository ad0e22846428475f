import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { Piscina } from 'piscina';
import { InputError, messageOf } from '../../src/errors';
import { EXIT } from '../exit-status';
import { startProgress } from '../platform/progress';
import { findInputs, type Input } from './inputs';
import { OutputFolder, TABLE } from './output-folder';
import { Planner, type Job, type Request } from './plan';
import { shardTable, shareOf, startShard, type Shard } from './shards';
import { writeTable } from './table';

export interface Cohort<Setup> extends Request {
  paths: string[];
  out: string;
  shard?: Shard;
  /** Which of our own earlier outputs, found in an input folder, are inputs all the same. */
  takesOutput?(file: string): boolean;
  /** A module that exports `check` and, as its default, the work for one `Task`. */
  worker: string;
  /** How many workers run this many jobs, and what each of them is given. */
  staff(jobs: number): { workers: number; setup: Setup };
}

export interface Task<Setup> {
  out: string;
  job: Job;
  setup: Setup;
}

/** Runs a worker over every input that is not done yet, writes the table, and returns the exit status. */
export async function runCohort<Setup>(cohort: Cohort<Setup>): Promise<number> {
  const { out, shard, command, settings, formats } = cohort;
  const request = { command, settings, formats };
  const found = findInputs(cohort.paths, existsSync(out) ? realpathSync(out) : undefined);
  if (found.inputs.length === 0) throw new InputError('Found no DICOM, JPEG, PNG or TIFF file.');
  const folder = OutputFolder.create(out);
  const planner = new Planner(folder);
  const isWanted = ({ file, isNamed }: Input): boolean =>
    isNamed || Boolean(cohort.takesOutput?.(file)) || !planner.isOutput(file);
  const inputs = found.inputs.filter(isWanted);
  reportOthers(found.others.filter(({ file }) => !file.startsWith(folder.root + path.sep)));

  const { stems, jobs } = planner.plan(inputs, shard ? shareOf(inputs, shard) : inputs, request);
  const finishShard = shard && startShard(folder, shard, inputs, request);
  const { done, failed } = await runJobs(cohort, folder, jobs);
  const left = jobs.length - done - failed;

  const table = shard ? shardTable(shard) : TABLE;
  await writeTable(folder, table, shard ? recordedAmong(folder, stems) : withoutVanishedFailures(folder, stems));
  if (left === 0) finishShard?.();
  const counts = { done, 'already done': stems.length - jobs.length, failed, 'left for the next run': left };
  const summary = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []));
  console.error(`${summary.join(', ') || 'Nothing to do'}. See ${folder.pathOf(table)}`);
  return left > 0 ? EXIT.interrupted : failed > 0 ? EXIT.someFailed : EXIT.allDone;
}

async function runJobs<Setup>(
  cohort: Cohort<Setup>,
  folder: OutputFolder,
  jobs: Job[],
): Promise<{ done: number; failed: number }> {
  const counts = { done: 0, failed: 0 };
  if (jobs.length === 0) return counts;
  const { workers, setup } = cohort.staff(jobs.length);
  const pool = new Piscina({ filename: cohort.worker, minThreads: workers, maxThreads: workers });
  try {
    // A bad option must fail before any earlier result is touched.
    await Promise.all(pool.threads.map(() => pool.run(setup, { name: 'check' }))).catch((error: unknown) => {
      throw new InputError(messageOf(error), { cause: error });
    });
    // If this run is killed, the old table must not pass for its result.
    folder.remove(TABLE);

    const queue = jobs.toReversed();
    const progress = startProgress(jobs.length);
    const stop = (): void => {
      queue.length = 0;
      progress.report('Stopping after the pictures in hand.');
    };
    process.once('SIGINT', stop).once('SIGTERM', stop);
    const work = async (): Promise<void> => {
      for (let job = queue.pop(); job; job = queue.pop()) {
        const failures: string[] = await pool.run({ out: folder.root, job, setup } satisfies Task<Setup>);
        failures.forEach(progress.report);
        counts[failures.length > 0 ? 'failed' : 'done']++;
        progress.advance();
      }
    };
    await Promise.all(Array.from({ length: workers }, work)).finally(progress.stop);
  } finally {
    await pool.close();
  }
  return counts;
}

function reportOthers(others: Input[]): void {
  if (others.length === 0) return;
  const examples = others.slice(0, 3).map(({ label }) => JSON.stringify(label));
  console.error(`Left out, as not DICOM, JPEG, PNG or TIFF: ${others.length} (${examples.join(', ')}).`);
}

function recordedAmong(folder: OutputFolder, stems: string[]): string[] {
  const wanted = new Set(stems);
  return folder.stems().filter((stem) => wanted.has(stem));
}

/** Earlier runs' results stay in the table. A bad file that the user has since removed does not. */
function withoutVanishedFailures(folder: OutputFolder, current: string[]): string[] {
  const isCurrent = new Set(current);
  for (const stem of folder.stems().filter((stem) => !isCurrent.has(stem))) {
    const { status, file, outputs } = folder.entry(stem);
    if (status === 'failed' && Object.keys(outputs).length === 0 && !existsSync(file)) folder.forget(stem);
  }
  return folder.stems();
}
