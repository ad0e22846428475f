import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const root = mkdtempSync(path.join(tmpdir(), 'tffm-'));
process.once('exit', () => rmSync(root, { recursive: true, force: true }));

/** An empty folder that goes when the script ends. */
export function scratchFolder(): string {
  return mkdtempSync(root + path.sep);
}
