import { hash } from 'node:crypto';
import { readInput } from '../../library/files.ts';
import { frameStem, type Suffix } from '../../library/results/names.ts';
import { messageOf } from '../../src/errors.ts';
import type { NamedBytes } from '../../src/pipeline/read-photograph.ts';
import type { Row } from '../../src/report/rows.ts';
import type { Job } from './plan.ts';
import { stage, type Successor } from './staging.ts';
import { failedRow, unfinished } from './unfinished.ts';

export interface FrameResult {
  row: Row;
  files: Partial<Record<Suffix, string | Uint8Array>>;
}

export interface Task<Setup, Measuring> {
  staging: string;
  job: Job<Measuring>;
  setup: Setup;
}

/** Opens a file and gives the work for each of its frames. One frame's failure spares the others. */
export type FrameTasks = (file: NamedBytes) => Promise<Iterable<() => Promise<FrameResult>>>;

/** Makes one input's outputs in a staging folder. It throws only if it cannot write there. */
export async function doJob(job: Job, staging: string, tasksOf: FrameTasks): Promise<Successor> {
  const entry: Successor = { ...unfinished(job), formerStem: job.formerStem, status: 'done', rows: [] };
  const fail = (error: unknown, frame?: number): undefined => {
    entry.status = 'failed';
    entry.rows.push({ ...failedRow(job, reasonOf(error)), frame });
  };
  const tasks = await readInput(job.file)
    .then((file) => {
      entry.sha256 = hash('sha256', file.bytes);
      return tasksOf(file);
    })
    .catch(fail);

  let frame = 0;
  for (const task of tasks ?? []) {
    const output = frameStem(job.stem, ++frame);
    const result = await task().catch((error: unknown) => fail(error, frame));
    if (!result) continue;
    for (const [suffix, content] of Object.entries(result.files)) {
      entry.outputs[output + suffix] = stage(staging, output + suffix, content);
    }
    entry.rows.push({ input: job.label, frame, status: 'done', output, ...result.row, input_sha256: entry.sha256 });
  }
  return { ...entry, finishedAt: Date.now() };
}

function reasonOf(error: unknown): string {
  const isOutOfMemory = error instanceof RangeError && error.message.includes('allocation failed');
  return isOutOfMemory ? 'There is not enough memory for this file.' : messageOf(error);
}
