#!/usr/bin/env node
const { execSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '..');
const main = path.join(root, 'dist/node/cli/main.js');
// In a clone, .npmrc keeps "npm ci" from building. Standard output is the command's own.
if (!existsSync(main)) execSync('npm run build', { cwd: root, stdio: ['ignore', 2, 2] });
require(main);
