import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** An empty folder that goes when the script ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'tffm-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
