import { randomInt, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimes } from 'node:fs';
import { hostname, uptime } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { OutputFolder, STATE } from '../../library/results/output-folder.ts';
import { causeOf, isSystemError } from '../../library/system-error.ts';
import { InputError } from '../../src/errors.ts';
import { finishCommit } from './staging.ts';

/** Runs may share a folder only as different shards of one team. */
export interface Seat {
  team: string;
  shard: number;
}

interface Holder extends Partial<Seat> {
  host: string;
  pid: number;
}

/** A results folder that this run may write to. */
export interface Lock {
  folder: OutputFolder;
  /** A new, empty staging folder. */
  newStaging(): string;
}

const LOCKS = `${STATE}/locks`;
const STAGING = `${STATE}/staging`;
const HEARTBEAT_MS = 10_000;
/** A run on another computer counts as dead after this long without a heartbeat. */
const SILENCE_MS = 120_000;
const TRIES = 4;

/** Creates the folder, keeps other runs out of it, and finishes what killed runs left. */
export async function withLock<T>(out: string, seat: Seat | undefined, use: (lock: Lock) => Promise<T>): Promise<T> {
  try {
    return await hold(OutputFolder.create(out), seat, use);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new InputError(`Results cannot be written to ${out}: ${causeOf(error)}. No finished result is lost.`, {
      cause: error,
    });
  }
}

async function hold<T>(folder: OutputFolder, seat: Seat | undefined, use: (lock: Lock) => Promise<T>): Promise<T> {
  const id = randomUUID();
  const file = folder.pathOf(lockName(id));
  const nextStaging = (): string => folder.pathOf(`${STAGING}/${id}.${randomUUID()}`);
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date(), () => undefined), HEARTBEAT_MS);
  try {
    await acquire(folder, id, seat);
    recover(folder, nextStaging);
    const newStaging = (): string => {
      const staging = nextStaging();
      mkdirSync(staging);
      return staging;
    };
    return await use({ folder, newStaging });
  } finally {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  }
}

/** Each run signs in before it looks for others, so of two that start together, at least one sees the other. */
async function acquire(folder: OutputFolder, id: string, seat?: Seat): Promise<void> {
  const own: Holder = { host: hostname(), pid: process.pid, ...seat };
  const isTeammate = ({ team, shard }: Holder): boolean => Boolean(seat && team === seat.team && shard !== seat.shard);
  for (let attempt = 1; ; attempt++) {
    folder.writeRecord(lockName(id), JSON.stringify(own));
    const rival = livingHolders(folder, id).find((holder) => !isTeammate(holder));
    if (!rival) return;
    rmSync(folder.pathOf(lockName(id)));
    if (attempt === TRIES) {
      throw new InputError(
        `Another run is writing to ${folder.root}: process ${rival.pid} on ${rival.host}. ` +
          `Wait for it to end. If it has, delete ${folder.pathOf(lockName(rival.id))}.`,
      );
    }
    await setTimeout(randomInt(200));
  }
}

function livingHolders(folder: OutputFolder, ownId: string): (Holder & { id: string })[] {
  return folder.records(LOCKS).flatMap((id) => {
    const file = folder.pathOf(lockName(id));
    const [holder, stats] = [folder.readRecord<Holder>(lockName(id)), statSync(file, { throwIfNoEntry: false })];
    if (id === ownId || !holder || !stats) return [];
    if (isAlive(holder, Date.now() - stats.mtimeMs)) return [{ ...holder, id }];
    rmSync(file, { force: true });
    return [];
  });
}

function isAlive({ host, pid }: Holder, silence: number): boolean {
  if (host !== hostname()) return silence < SILENCE_MS;
  // A restart gives process numbers out again.
  if (silence > 1000 * uptime() || pid === process.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function recover(folder: OutputFolder, nextStaging: () => string): void {
  mkdirSync(folder.pathOf(STAGING), { recursive: true });
  for (const name of readdirSync(folder.pathOf(STAGING))) {
    if (existsSync(folder.pathOf(lockName(path.parse(name).name)))) continue;
    const [abandoned, adopted] = [folder.pathOf(`${STAGING}/${name}`), nextStaging()];
    try {
      renameSync(abandoned, adopted);
    } catch (error) {
      // Another shard may have been quicker.
      if (existsSync(abandoned)) throw error;
    }
    finishCommit(folder, adopted);
  }
}

const lockName = (id: string): string => `${LOCKS}/${id}.json`;
