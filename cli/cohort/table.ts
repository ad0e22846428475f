import { stringify } from 'csv-stringify';
import { createWriteStream, existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { doneFrames, type Entry } from '../../library/results/entry.ts';
import { fingerprintOf, ownershipOf, type Fingerprint, type Ownership } from '../../library/results/fingerprint.ts';
import { describeDifference, isAlike } from '../../library/results/method.ts';
import { STATE, TABLE, type OutputFolder } from '../../library/results/output-folder.ts';
import { CSV_OPTIONS } from '../../src/report/csv.ts';
import type { Row } from '../../src/report/rows.ts';
import { printable } from '../terminal/progress.ts';
import type { Lock } from './lock.ts';

const FIRST_COLUMNS = ['input', 'frame', 'status', 'reason', 'output'];
/** For each table, the fingerprints that it may have: a kill can come between noting one and placing the file. */
const TABLES = `${STATE}/tables`;
const MOST_NOTICES = 20;

export interface WrittenTable {
  name: string;
  /** Someone's file has the name that was asked for. */
  isDisplaced: boolean;
  notDone: number;
}

/** Writes the entries' rows as one CSV file, beside the earlier one if someone has changed that. */
export async function writeTable(lock: Lock, wish: string, stems: string[]): Promise<WrittenTable> {
  const { folder } = lock;
  const { columns, newest, notices } = readColumns(folder, stems);
  let notDone = 0;
  function* rows(): Generator<Row> {
    for (const entry of folder.entries(stems)) {
      const changed = folder.outputsThatAre('theirs', entry);
      for (const name of changed) notices.push(`Kept ${folder.pathOf(name)}, which is not as tffm wrote it.`);
      for (const row of rowsOf(entry, newest.get(entry.command) ?? entry, changed)) {
        if (row.status !== 'done') notDone++;
        yield row;
      }
    }
  }
  const name = await withCsv(lock, rows(), columns, (csv) => place(folder, csv, wish));

  for (const notice of notices.slice(0, MOST_NOTICES)) console.error(printable(notice));
  if (notices.length > MOST_NOTICES) console.error(`${notices.length - MOST_NOTICES} more such notes are not shown.`);
  if (name !== wish)
    console.error(`Kept ${wish}, which is not as tffm wrote it. Until it is moved, the table is ${name}.`);
  return { name, isDisplaced: name !== wish, notDone };
}

/** Format 1 kept no fingerprint of its table. The table is ours if its entries still give the same one. */
export async function adoptTable(lock: Lock): Promise<void> {
  const { folder } = lock;
  if (!existsSync(folder.pathOf(TABLE)) || folder.readRecord(recordName(TABLE))) return;
  const rows = folder.entries().flatMap((entry) => entry.rows);
  const written = await withCsv(lock, rows, readColumns(folder, folder.stems()).columns, fingerprintOf);
  folder.writeRecord(recordName(TABLE), JSON.stringify([written]));
}

function readColumns(folder: OutputFolder, stems: string[]) {
  const columns = new Set(FIRST_COLUMNS);
  const newest = new Map<string, Entry>();
  const firstWith = new Map<string, Row['input']>();
  const notices: string[] = [];
  for (const entry of folder.entries(stems)) {
    const { command, rows, sha256, finishedAt } = entry;
    for (const row of rows) for (const column of Object.keys(row)) columns.add(column);
    if (doneFrames(entry).length === 0) continue;
    if (finishedAt >= (newest.get(command)?.finishedAt ?? 0)) newest.set(command, entry);
    if (!sha256) continue;
    if (firstWith.has(sha256)) notices.push(`${rows[0].input} is the same picture as ${firstWith.get(sha256)}.`);
    else firstWith.set(sha256, rows[0].input);
  }
  return { columns: [...columns], newest, notices };
}

/** A result that is unlike the newest, as after a stopped --redo, gives no values. */
function rowsOf({ rows, method, setback }: Entry, newest: Entry, changed: string[]): Row[] {
  const isUnlike = !isAlike(method, newest.method);
  const notes = [
    isUnlike && `It was made with ${describeDifference(method, newest.method)}. Run again with --redo.`,
    setback && `This is an earlier result, since the last run failed. ${setback}`,
    changed.length > 0 && `Not as tffm wrote it, and not what this row describes: ${changed.join(', ')}.`,
  ].filter(Boolean);
  if (notes.length === 0) return rows;
  const reason = notes.join(' ');
  return rows.map((row) => {
    const { input, frame, output, status } = row;
    if (status !== 'done') return row;
    return isUnlike ? { input, frame, output, status: 'unfinished', reason } : { ...row, reason };
  });
}

async function withCsv<T>(lock: Lock, rows: Iterable<Row>, columns: string[], use: (csv: string) => T): Promise<T> {
  const staging = lock.newStaging();
  const csv = path.join(staging, TABLE);
  try {
    await pipeline(rows, stringify({ ...CSV_OPTIONS, columns }), createWriteStream(csv, { flush: true }));
    return use(csv);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function place(folder: OutputFolder, csv: string, wish: string): string {
  const stem = path.parse(wish).name;
  let name = wish;
  for (let number = 2; ownershipOfTable(folder, name) === 'theirs'; number++) name = `${stem}~${number}.csv`;
  const written = fingerprintOf(csv);
  folder.writeRecord(recordName(name), JSON.stringify([written, ...fingerprintsOf(folder, name)]));
  renameSync(csv, folder.pathOf(name));
  folder.writeRecord(recordName(name), JSON.stringify([written]));

  for (const stale of folder.records(TABLES)) {
    if (stale === name || !stale.startsWith(`${stem}~`)) continue;
    for (const fingerprint of fingerprintsOf(folder, stale)) folder.removeIfOurs(stale, fingerprint);
  }
  return name;
}

function ownershipOfTable(folder: OutputFolder, name: string): Ownership {
  const found = [undefined, ...fingerprintsOf(folder, name)].map((one) => ownershipOf(folder.pathOf(name), one));
  return found.find((ownership) => ownership !== 'theirs') ?? 'theirs';
}

const recordName = (table: string): string => `${TABLES}/${table}.json`;

function fingerprintsOf(folder: OutputFolder, table: string): Fingerprint[] {
  return folder.readRecord<Fingerprint[]>(recordName(table)) ?? [];
}
