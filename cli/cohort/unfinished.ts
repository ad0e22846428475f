import type { Entry } from '../../library/results/entry.ts';
import type { Row } from '../../src/report/rows.ts';
import type { Job } from './plan.ts';

/** A job's entry before any work. Saved first, it claims the job's names. */
export function unfinished({ label, stem, file, stamp, command, method, formats, measuring }: Job): Entry {
  return {
    ...{ stem, file, stamp, command, method, formats, measuring },
    status: 'unfinished',
    finishedAt: 0,
    outputs: {},
    rows: [{ input: label, status: 'unfinished', reason: 'The run was stopped. Start it again.' }],
  };
}

export function failedRow({ label }: Job, reason: string): Row {
  return { input: label, status: 'failed', reason: reason.trim().replace(/\s*\n\s*/g, '; ') };
}
