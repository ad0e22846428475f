import { createHash, hash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readSync, statSync, type Stats } from 'node:fs';

/** A file as we wrote it. */
export interface Fingerprint {
  bytes: number;
  /** In milliseconds. Without a checksum, it is the latest that the file can have been written. */
  modified: number;
  /** Format 1 recorded none. */
  sha256?: string;
}

/** A file is theirs unless it is known to be as we wrote it. */
export type Ownership = 'missing' | 'ours' | 'theirs';

export function fingerprintOf(file: string): Fingerprint {
  const { size, mtimeMs } = statSync(file);
  return { bytes: size, modified: mtimeMs, sha256: sha256Of(file) };
}

/** Reads the file. Ask this before removing or replacing it. */
export function ownershipOf(file: string, written?: Fingerprint): Ownership {
  return judge(file, written, () => false);
}

/** Spares the reading where the file's time is as we left it. */
export function likelyOwnershipOf(file: string, written: Fingerprint): Ownership {
  return judge(file, written, ({ mtimeMs }) => mtimeMs === written.modified);
}

function judge(file: string, written: Fingerprint | undefined, isUntouched: (stats: Stats) => boolean): Ownership {
  try {
    const stats = lstatSync(file);
    if (!written || !stats.isFile()) return 'theirs';
    // An empty file holds nobody's work, and a power cut or a failed copy leaves one.
    if (stats.size === 0) return 'missing';
    if (stats.size !== written.bytes) return 'theirs';
    const isSame =
      isUntouched(stats) || (written.sha256 ? sha256Of(file) === written.sha256 : stats.mtimeMs <= written.modified);
    return isSame ? 'ours' : 'theirs';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'missing' : 'theirs';
  }
}

const chunk = new Uint8Array(1 << 20);

export function sha256Of(file: string): string {
  const checksum = createHash('sha256');
  const descriptor = openSync(file, 'r');
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0;) checksum.update(chunk.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
  return checksum.digest('hex');
}

/** A checksum of plain data. */
export function keyOf(...values: unknown[]): string {
  return hash('sha256', JSON.stringify(values));
}

/** An input's size and times. While they stand, so does its content. Undefined if it cannot be reached. */
export function stampOf(file: string): string | undefined {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(file);
    return `${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

export const sizeInStamp = (stamp = ''): string => stamp.split(' ')[0];
