import path from 'node:path';

/** The scripts and tests run the source; the package runs what is built from it. */
const EXTENSION = path.extname(import.meta.filename);

/** The folder with package.json, models/ and dist/, in a clone and in an installed package alike. */
export const PACKAGE_ROOT = path.resolve(import.meta.dirname, EXTENSION === '.ts' ? '..' : '../../..');

/** The file named `worker` in a folder of the running code. */
export function workerIn(...folder: string[]): string {
  return path.join(...folder, `worker${EXTENSION}`);
}
