// Builds what is out of date: the library and command line, the two OHIF packages, and the static site.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const ROOT = path.join(import.meta.dirname, '..');
const SOURCES = [
  'src',
  'library',
  'cli',
  'extension/src',
  'extension/site',
  'modes/retinal-vessels/src',
  'scripts',
  'samples',
];
const SETTINGS = [
  'package.json',
  'package-lock.json',
  'webpack.config.js',
  'models/manifest.json',
  'models/check.json',
];

function fingerprint(files: string[]): string {
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(file).update(fs.readFileSync(path.join(ROOT, file)));
  return hash.digest('hex');
}

/** Runs the commands unless they last succeeded on the same files. */
function unlessDone(stamp: string, files: string[], commands: string[]): void {
  const [file, now] = [path.join(ROOT, stamp), fingerprint(files)];
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === now) return;
  for (const command of commands) execSync(command, { cwd: ROOT, stdio: 'inherit' });
  fs.writeFileSync(file, now);
}

const filesIn = (folder: string): string[] =>
  fs
    .readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.statSync(path.join(ROOT, file)).isFile());

unlessDone('node_modules/.installed', ['package-lock.json'], ['npm install --no-save --include=dev --loglevel=error']);
unlessDone(
  'dist/.built',
  [...SOURCES.flatMap(filesIn), ...SETTINGS],
  ['npm run --silent build:node', 'npx webpack --stats errors-warnings', 'node scripts/assemble-site.ts'],
);
