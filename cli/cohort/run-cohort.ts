import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { Request } from '../../library/results/entry.ts';
import { keyOf } from '../../library/results/fingerprint.ts';
import { findInputs } from '../../library/results/inputs.ts';
import { TABLE, type OutputFolder } from '../../library/results/output-folder.ts';
import { InputError } from '../../src/errors.ts';
import { FORMAT_LIST } from '../../src/image/formats.ts';
import { EXIT } from '../exit-status.ts';
import { reportLeftOut } from '../terminal/left-out.ts';
import { printable } from '../terminal/progress.ts';
import { withLock } from './lock.ts';
import { planRun, type Job, type Scope } from './plan.ts';
import { runJobs, type Workers } from './run-jobs.ts';
import { shardTable, startShard } from './shards.ts';
import { adoptTable, writeTable } from './table.ts';

export interface Cohort<Setup> extends Scope {
  paths: string[];
  out: string;
  request: Request;
  workers: Workers<Setup>;
}

/** Runs a worker over every input that is not done yet, writes the table, and returns the exit status. */
export async function runCohort<Setup>({ paths, out, request, workers, ...scope }: Cohort<Setup>): Promise<number> {
  const { shard } = scope;
  const kind = request.command === 'segment' ? 'photograph' : 'mask';
  const { inputs, leftOut, unreadable } = findInputs(paths, kind, existsSync(out) ? realpathSync(out) : undefined);
  reportLeftOut([...leftOut, ...unreadable]);
  if (inputs.length === 0) throw new InputError(`Found no ${kind}: a picture is ${FORMAT_LIST}.`);
  const team = keyOf(
    shard?.count,
    request,
    inputs.map(({ stem }) => stem),
  );

  return withLock(out, shard && { team, shard: shard.index }, async (lock) => {
    const { folder } = lock;
    await adoptTable(lock);
    const plan = planRun(folder, inputs, request, scope);
    const finishShard = shard && startShard(folder, shard, team);
    const { done, failed } = await runJobs(lock, plan, workers);
    for (const job of plan.done) notePlace(folder, job);
    for (const entry of plan.dropped) folder.forget(entry);
    const left = plan.jobs.length - done - failed;

    const own = new Set([...plan.jobs, ...plan.done].map(({ stem }) => stem));
    const stems = folder.stems().filter((stem) => !shard || own.has(stem));
    const table = await writeTable(lock, shard ? shardTable(shard) : TABLE, stems);
    if (left === 0) finishShard?.();
    const counts = {
      done,
      'already done': plan.done.length,
      'copies of others': plan.copies,
      failed,
      'unreadable folders': unreadable.length,
      'left for the next run': left,
    };
    const summary = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? [`${count} ${what}`] : []));
    console.error(printable(`${summary.join(', ') || 'Nothing to do'}. See ${path.join(folder.root, table.name)}`));
    if (left > 0) return EXIT.interrupted;
    return failed + unreadable.length > 0 || table.isDisplaced ? EXIT.someFailed : EXIT.allDone;
  });
}

/** Notes that a finished input is readable, and where it is now. */
function notePlace(folder: OutputFolder, { stem, file, stamp, label }: Job): void {
  const entry = folder.entry(stem);
  if (!entry || (entry.file === file && entry.stamp === stamp && !entry.setback)) return;
  if (path.basename(entry.file) !== path.basename(file)) {
    console.error(
      printable(`${label} is the picture that was ${entry.rows[0].input}. Its outputs keep the name ${stem}.`),
    );
  }
  const rows = entry.rows.map((row) => ({ ...row, input: label }));
  folder.save({ ...entry, file, stamp, rows, setback: undefined });
}
