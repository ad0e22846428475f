// Rebuilds the tables in docs/accuracy.md from a folder with images/SET, labels/SET and, optionally, lwnet/SET.
import { program } from 'commander';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Evaluation } from '../library/evaluate/evaluate.ts';
import { PACKAGE_ROOT } from '../library/package-root.ts';
import { PAPER_SIDE } from '../src/evaluation/metrics.ts';
import { classTable, combinedTable, ownSizeTable, type Comparison } from './evaluate/tables.ts';
import { fillPage } from './generated-docs.ts';
import { scratchFolder } from './scratch-folder.ts';

program
  .name('npm run evaluate --')
  .argument('<FOLDER>', 'holds images/SET, labels/SET and, optionally, lwnet/SET')
  .option('--masks <DIR>', 'keep the masks here, and use those that are there (default: make them afresh)')
  .parse();
const [folder] = program.args;
const masks = program.opts<{ masks?: string }>().masks ?? scratchFolder();

function tffm(...args: string[]): string {
  const command = [path.join(PACKAGE_ROOT, 'bin/tffm.js'), ...args];
  return execFileSync(process.execPath, command, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
}

function compare(set: string, ...options: string[]): Comparison {
  const evaluate = (...args: string[]): Evaluation =>
    JSON.parse(
      tffm('evaluate', '--json', '--truth', path.join(folder, 'labels', set), ...args, ...options),
    ) as Evaluation;
  const lwnet = path.join(folder, 'lwnet', set);
  return {
    ours: evaluate('--pred', path.join(masks, 'tffm', set), '--against', path.join(masks, 'baseline', set)),
    lwnet: existsSync(lwnet) ? evaluate('--pred', lwnet) : undefined,
  };
}

if (!['images', 'labels'].every((part) => existsSync(path.join(folder, part)))) {
  program.error(`${folder} must hold images/SET and labels/SET.`);
}
for (const model of ['tffm', 'baseline']) {
  tffm('segment', path.join(folder, 'images'), '--model', model, '--no-repair', '--out', path.join(masks, model));
}
const sets = readdirSync(path.join(folder, 'labels'), { withFileTypes: true })
  .filter((entry) => !entry.isFile())
  .map(({ name }) => ({ name, ownSize: compare(name), paperSize: compare(name, '--size', String(PAPER_SIDE)) }));

const tables = {
  'own-size': ownSizeTable(sets),
  combined: combinedTable(sets),
  'by-class': classTable(sets),
};
fillPage('accuracy.md', tables);
console.log(Object.values(tables).join('\n\n'));
