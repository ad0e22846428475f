#!/usr/bin/env node
const { existsSync } = require('node:fs');
const path = require('node:path');

const main = path.join(__dirname, '../dist/node/cli/main.js');
if (existsSync(main)) {
  require(main);
} else {
  console.error('tffm is not built yet. Run: npm run build');
  process.exitCode = 1;
}
