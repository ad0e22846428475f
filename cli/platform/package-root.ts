import path from 'node:path';

/** The scripts and tests run the source; the package runs what is built from it. */
const EXTENSION = path.extname(import.meta.filename);

/** The folder with package.json, models/ and dist/, in a clone and in an installed package alike. */
export const PACKAGE_ROOT = path.resolve(import.meta.dirname, EXTENSION === '.ts' ? '../..' : '../../../..');

export function workerOf(command: 'segment' | 'measure' | 'evaluate'): string {
  return path.join(import.meta.dirname, '..', command, `worker${EXTENSION}`);
}
