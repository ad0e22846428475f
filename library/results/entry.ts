import type { Row } from '../../src/report/rows.ts';
import type { Fingerprint } from './fingerprint.ts';
import type { Method } from './method.ts';
import type { Format } from './names.ts';

/** What a run asks for. */
export interface Request<Measuring = object> {
  command: 'segment' | 'measure';
  method: Method;
  formats: Format[];
  /** The options for measuring, which may differ from one input to the next. Absent unless it was asked for. */
  measuring?: Measuring;
}

/** What a results folder remembers of one input. */
export interface Entry extends Request {
  stem: string;
  /** Where the input was last seen. */
  file: string;
  stamp?: string;
  /** The input's checksum. Absent if it could not be read, and in format 1. */
  sha256?: string;
  status: 'unfinished' | 'done' | 'failed';
  /** In milliseconds. */
  finishedAt: number;
  /** By path below the folder. */
  outputs: Record<string, Fingerprint>;
  rows: Row[];
  /** Why the last run did not replace this result. */
  setback?: string;
}

interface EntryOfFormat1 extends Pick<Entry, 'stem' | 'file' | 'command' | 'formats' | 'status' | 'rows'> {
  version: string;
  /** The method and the options, as one JSON text. */
  settings: string;
  /** In bytes. */
  outputs: Record<string, number>;
}

export const FORMAT = 2;

export function entryToJson({ rows, ...entry }: Entry): string {
  // As null, a value that could not be measured keeps its column.
  const filled = rows.map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, value ?? null])));
  return JSON.stringify({ format: FORMAT, ...entry, rows: filled });
}

/** Undefined for a format of a later release. @param savedAt When the entry's file was written. */
export function entryFromJson(json: string, savedAt: number): Entry | undefined {
  const { format = 1, ...entry } = JSON.parse(json) as { format?: number };
  if (format === 1) return fromFormat1(entry as EntryOfFormat1, savedAt);
  return format === FORMAT ? (entry as Entry) : undefined;
}

function fromFormat1({ version: stamp, settings, outputs, ...entry }: EntryOfFormat1, savedAt: number): Entry {
  const { version, networks, repair, measure, ...measuring } = JSON.parse(settings) as Method & { measure?: boolean };
  return {
    ...entry,
    stamp,
    method: networks ? { version, networks, repair } : { version },
    measuring: measure === false ? undefined : measuring,
    finishedAt: savedAt,
    outputs: Object.fromEntries(Object.entries(outputs).map(([name, bytes]) => [name, { bytes, modified: savedAt }])),
  };
}

export function doneFrames({ rows }: Pick<Entry, 'rows'>): Row['frame'][] {
  return rows.filter(({ status }) => status === 'done').map(({ frame }) => frame);
}

/** A result may not give way to one that failed where it did not. */
export function mayReplace(successor: Entry, earlier: Entry): boolean {
  const kept = new Set(doneFrames(successor));
  return successor.status === 'done' || doneFrames(earlier).every((frame) => kept.has(frame));
}
