// Scores the runs of the TFFM trial, and fills docs/tffm.md.
import { program } from 'commander';
import { globSync } from 'node:fs';
import path from 'node:path';
import { masksFromLabels } from '../src/evaluation/labels.ts';
import { unionOf } from '../src/image/classes.ts';
import { findComponents } from '../src/image/components.ts';
import { diceOf } from '../test/support/photographs.ts';
import { foldersIn, picturesOf, plainSegmenter, readPicture, setsOf } from './data-sets.ts';
import { fillPage, markdownTable } from './generated-docs.ts';
import { mean, standardDeviation } from './statistics.ts';

/** By folder. The first is what the others are compared with. */
const ARMS = { baseline: 'Without TFFM', level: 'A block on each level', node: 'A block after every node' };
const MEASURES = ['Pieces', 'Betti-0 error', 'Dice (%)'];

/** For each seed, the mean of each measure over the photographs. */
async function scoreArm(folder: string, data: string): Promise<number[][]> {
  const graphs = foldersIn(folder).flatMap((seed) => globSync(path.join(folder, seed, '*.onnx')));
  const seeds = await Promise.all(graphs.map(plainSegmenter));
  const scores = seeds.map<number[][]>(() => []);
  for (const { image, labels } of setsOf(data).flatMap((set) => picturesOf(data, set))) {
    const [photograph, truth] = [await readPicture(image), unionOf(masksFromLabels(await readPicture(labels)))];
    for (const [seed, segment] of seeds.entries()) {
      const vessels = unionOf(await segment(photograph));
      const [pieces, truePieces] = [vessels, truth].map((mask) => findComponents(mask).areas.length);
      scores[seed].push([pieces, Math.abs(pieces - truePieces), 100 * diceOf(vessels, truth)]);
    }
  }
  return scores.map((pictures) => MEASURES.map((_, i) => mean(pictures.map((picture) => picture[i]))));
}

function cellsOf(seeds: number[][]): string[] {
  return MEASURES.map((_, i) => {
    const values = seeds.map((seed) => seed[i]);
    const each = values.map((value) => value.toFixed(1)).join(', ');
    return `**${mean(values).toFixed(1)}** ± ${standardDeviation(values).toFixed(1)} (${each})`;
  });
}

void program
  .argument('<RUNS>', `holds ARM/SEED/NAME.onnx, for the arms ${Object.keys(ARMS).join(', ')}`)
  .argument('<DATA>', 'holds images/SET and labels/SET')
  .action(async (runs: string, data: string) => {
    const rows = [];
    let baseline: number[][] | undefined;
    for (const [arm, title] of Object.entries(ARMS)) {
      const seeds = await scoreArm(path.join(runs, arm), data);
      rows.push([title, ...cellsOf(seeds)]);
      const changes = baseline?.map((before, seed) => before.map((value, i) => seeds[seed][i] - value));
      if (changes) rows.push(['– less the same seed without', ...cellsOf(changes)]);
      baseline ??= seeds;
    }
    const trial = markdownTable(['Network', ...MEASURES], rows);
    console.log(trial);
    fillPage('tffm.md', { trial });
  })
  .parseAsync();
