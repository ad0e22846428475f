import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../../scripts/scratch-folder.ts';
import { FIXTURES } from './photographs.ts';
import { runPython } from './programs.ts';

const SCRIPT = path.join(import.meta.dirname, 'highdicom_seg.py');

export interface SegFacts {
  source: string;
  patient: string;
  study: string;
  spacing: number[] | null;
  hasFrameOfReference: boolean;
  segments: { code: string; type: string; algorithm: string[]; hasColour: boolean; sha256: string }[];
}

export const sha256 = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

export function saved(bytes: Uint8Array): string {
  const file = path.join(scratchFolder(), 'object.dcm');
  writeFileSync(file, bytes);
  return file;
}

export const readWithHighdicom = (bytes: Uint8Array): SegFacts => runPython(SCRIPT, 'read', saved(bytes));

/** Returns the path of a SEG with an artery of 600 pixels and a vein of 450. */
export function writeWithHighdicom(kind: 'BINARY' | 'FRACTIONAL' | 'LABELMAP', fixture: string): string {
  return runPython(SCRIPT, 'write', kind, path.join(FIXTURES, fixture), saved(new Uint8Array()));
}
