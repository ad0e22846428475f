import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../../scripts/scratch-folder.ts';
import { parse } from 'csv-parse/sync';
import sharp from 'sharp';
import { ROOT } from '../support/programs.ts';

export const BIN = path.join(ROOT, 'bin/tffm.js');
export const SAMPLE = path.join(ROOT, 'samples/retina.jpg');
export const DICOM = path.join(ROOT, 'test/fixtures/dicom');
/** Random weights: for tests of the plumbing, where the masks' quality is beside the point. */
export const QUICK = ['--model', path.join(ROOT, 'test/fixtures/tiny.onnx'), '--no-repair'];

export function tffm(...args: string[]): { status: number | null; stdout: string; stderr: string } {
  return spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8' });
}

/** With the faults of preload.cjs that the variables name. */
export function tffmWith(faults: Record<string, string>, ...args: string[]): ReturnType<typeof tffm> {
  const env = {
    ...process.env,
    ...faults,
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, 'preload.cjs'))}`,
  };
  return spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8', env });
}

/** A folder that lasts for the test file. The function returned makes paths below it. */
export function scratch(): (...parts: string[]) => string {
  const root = scratchFolder();
  return (...parts) => {
    const file = path.join(root, ...parts);
    mkdirSync(path.dirname(file), { recursive: true });
    return file;
  };
}

export function readTable(folder: string, name = 'results.csv'): Record<string, string>[] {
  return parse(readFileSync(path.join(folder, name)), { columns: true });
}

export function visibleFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .filter((name) => !name.startsWith('.tffm'))
    .sort();
}

/** Writes the sample, in the format that the first name says, and copies it to the others. */
export async function writeSample(width: number, first: string, ...copies: string[]): Promise<void> {
  await sharp(SAMPLE).resize(width).toFile(first);
  for (const copy of copies) copyFileSync(first, copy);
}
