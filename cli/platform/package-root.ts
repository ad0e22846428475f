import path from 'node:path';

/** The folder with package.json, models/ and dist/, in a clone and in an installed package alike. */
export const PACKAGE_ROOT = path.resolve(__dirname, __filename.endsWith('.ts') ? '../..' : '../../../..');
