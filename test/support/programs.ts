import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');

export function onPath(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), '/usr/sbin'];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

export interface Need {
  name: string;
  isMet: boolean;
  install: string;
}

export function program(name: string, debianPackages: string): Need {
  return { name, isMet: onPath(name) !== undefined, install: `apt-get install ${debianPackages}` };
}

/** Independent readers and references, from `python3` on PATH. */
export function pythonModule(name: string): Need {
  const probe = `import importlib.util, sys; sys.exit(not importlib.util.find_spec('${name}'))`;
  return {
    name,
    isMet: spawnSync('python3', ['-c', probe]).status === 0,
    install: 'pip install -r test/requirements.txt',
  };
}

/** Runs a Python script and parses the JSON that it prints. */
export function runPython<T>(script: string, ...args: string[]): T {
  const { status, stdout, stderr } = spawnSync('python3', [script, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout) as T;
}

/** `describe`, or a skip that says what to install. With TFFM_NO_SKIPS set, a missing program fails instead. */
export function describeWith(...needs: Need[]): jest.Describe {
  const missing = needs.filter(({ isMet }) => !isMet);
  if (missing.length === 0) return describe;
  const message = missing.map(({ name, install }) => `${name} is missing: ${install}`).join('\n');
  if (process.env.TFFM_NO_SKIPS) throw new Error(message);
  process.stderr.write(`Skipped in ${path.relative(ROOT, expect.getState().testPath ?? '')}: ${message}\n`);
  return describe.skip;
}

export function dciodvfyErrors(file: string): string[] {
  const { stderr } = spawnSync('dciodvfy', [file], { encoding: 'utf8' });
  return stderr.split('\n').filter((line) => /^(Error|Abort)/.test(line));
}
