import type { Dataset } from './dataset.ts';
import { validValue } from './values.ts';

const OFFSET = /^([+-])([01]\d)([0-5]\d)$/;

function minutesOf(offset?: string): number | undefined {
  const [, sign, hours, minutes] = OFFSET.exec(offset ?? '') ?? [];
  return sign ? Number(`${sign}1`) * (60 * Number(hours) + Number(minutes)) : undefined;
}

/**
 * A moment in milliseconds since 1970, as a date, a time and their offset from UTC.
 * @param sourceOffset An object's offset holds for the study's time too, so it must be the source's where that has one.
 */
export function dicomMoment(at: number, sourceOffset?: string): { date: string; time: string; offset: string } {
  const moment = new Date(at);
  const minutes = minutesOf(sourceOffset) ?? -moment.getTimezoneOffset();
  const [date, time] = new Date(moment.getTime() + minutes * 60_000).toISOString().replace(/[-:Z]/g, '').split('T');
  const clock = Math.trunc(Math.abs(minutes) / 60) * 100 + (Math.abs(minutes) % 60);
  return { date, time, offset: (minutes < 0 ? '-' : '+') + String(clock).padStart(4, '0') };
}

export interface Created {
  /** YYYYMMDDHHMMSS and any fraction, as far as the file states it, on the clock of its writer. */
  created: string;
  /** In milliseconds since 1970. Without an offset in the file, this computer's is assumed. Absent without a date. */
  createdAt?: number;
}

export function readCreated(dataset: Dataset): Created {
  const date = validValue('DA', dataset.text('ContentDate') ?? '') ?? '';
  const time = validValue('TM', dataset.text('ContentTime') ?? '') ?? '';
  if (!date) return { created: '' };
  const local = (date + time.padEnd(6, '0')).replace(/^(....)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:');
  const minutes = minutesOf(dataset.text('TimezoneOffsetFromUTC'));
  const createdAt = minutes === undefined ? Date.parse(local) : Date.parse(`${local}Z`) - minutes * 60_000;
  return { created: date + time, createdAt };
}

export function newestFirst(a: Created, b: Created): number {
  return (b.createdAt ?? 0) - (a.createdAt ?? 0);
}
