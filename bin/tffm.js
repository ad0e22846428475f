#!/usr/bin/env node
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

const root = path.join(import.meta.dirname, '..');
const main = new URL('../dist/node/cli/main.js', import.meta.url);
// In a clone, .npmrc keeps "npm ci" from building. Standard output is the command's own.
if (!existsSync(main)) execSync('npm run build', { cwd: root, stdio: ['ignore', 2, 2] });
await import(main);
