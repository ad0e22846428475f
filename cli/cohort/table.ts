import { randomUUID } from 'node:crypto';
import { createWriteStream, renameSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { CSV_OPTIONS } from '../../src/report/csv';
import type { Row } from '../../src/report/rows';
import { STATE, type OutputFolder } from './output-folder';

const FIRST_COLUMNS = ['input', 'frame', 'status', 'reason', 'output'];

/** Writes the entries' rows as one CSV file, holding one entry in memory at a time. Returns how many are not done. */
export async function writeTable(folder: OutputFolder, name: string, stems: string[]): Promise<number> {
  function* rows(): Generator<Row> {
    for (const stem of stems) yield* folder.entry(stem).rows;
  }
  const columns = new Set(FIRST_COLUMNS);
  let notDone = 0;
  for (const row of rows()) {
    for (const column of Object.keys(row)) columns.add(column);
    if (row.status !== 'done') notDone++;
  }
  const temporary = folder.pathOf(`${STATE}/${randomUUID()}`);
  const csv = stringify({ ...CSV_OPTIONS, columns: [...columns] });
  await pipeline(rows, csv, createWriteStream(temporary, { flush: true }));
  renameSync(temporary, folder.pathOf(name));
  return notDone;
}
