import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../src/errors';
import type { NamedBytes } from '../../src/photograph';
import type { Row } from '../../src/report/rows';
import { frameStem, type Suffix } from './names';
import type { Entry, OutputFolder } from './output-folder';
import type { Job } from './plan';

export interface FrameResult {
  row: Row;
  files: Partial<Record<Suffix, string | Uint8Array>>;
}

/** Opens a file and gives the work for each of its frames. One frame's failure spares the others. */
export type FrameTasks = (file: NamedBytes) => Promise<Iterable<() => Promise<FrameResult>>>;

/** Does one input's work so that a kill at any point leaves a state that the next run recognises. Returns the failures. */
export async function doJob(folder: OutputFolder, job: Job, tasksOf: FrameTasks): Promise<string[]> {
  const { label: input, leftovers, ...identity } = job;
  const save = (status: Entry['status'], rows: Row[], outputs = {}): void =>
    folder.save({ ...identity, status, rows, outputs });
  save('unfinished', [{ input, status: 'unfinished', reason: 'The run was stopped. Start it again.' }]);
  for (const name of leftovers) folder.remove(name);

  const rows: Row[] = [];
  const outputs: Entry['outputs'] = {};
  const failures: string[] = [];
  const fail = (error: unknown, frame?: number): void => {
    const reason = messageOf(error)
      .trim()
      .replace(/\s*\n\s*/g, '; ');
    rows.push({ input, frame, status: 'failed', reason });
    failures.push(frame && frame > 1 ? `${input}, frame ${frame}: ${reason}` : `${input}: ${reason}`);
  };
  const tasks = await readFile(job.file)
    .then((bytes) => tasksOf({ name: path.basename(job.file), bytes }))
    .catch((error: unknown) => fail(error));

  let frame = 0;
  for (const task of tasks ?? []) {
    const output = frameStem(job.stem, ++frame);
    try {
      const { row, files } = await task();
      for (const [suffix, content] of Object.entries(files)) {
        folder.write(output + suffix, content);
        outputs[output + suffix] = Buffer.byteLength(content);
      }
      rows.push({ input, frame, status: 'done', output, ...row });
    } catch (error) {
      fail(error, frame);
    }
  }
  save(failures.length > 0 ? 'failed' : 'done', rows, outputs);
  return failures;
}
