// Rebuilds the tables in docs/repair.md from a folder with images/SET and labels/SET.
import { program } from 'commander';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PACKAGE_ROOT } from '../library/package-root.ts';
import { sharpReader } from '../library/raster.ts';
import { createSegmenter } from '../library/segmenter.ts';
import { masksFromLabels } from '../src/evaluation/labels.ts';
import { fillPage } from './generated-docs.ts';
import { seeOnce } from './repair/predictions.ts';
import { scoreRepair } from './repair/score.ts';
import { accuracyTable, trustTable, worstTable, type ScoredSet } from './repair/tables.ts';

async function evaluate(folder: string, { cache, threads }: { cache: string; threads?: number }): Promise<void> {
  const segmenter = await createSegmenter({ threads });
  const sets: ScoredSet[] = [];
  for (const name of readdirSync(path.join(folder, 'labels'))) {
    const pictures: ScoredSet['pictures'] = [];
    for (const file of readdirSync(path.join(folder, 'images', name))) {
      const seen = await seeOnce(path.join(folder, 'images', name, file), segmenter, cache);
      const labels = readFileSync(path.join(folder, 'labels', name, `${path.parse(file).name}.png`));
      pictures.push({ file, ...scoreRepair(seen, masksFromLabels(await sharpReader.decode(labels))) });
    }
    sets.push({ name, pictures });
  }
  const tables = { accuracy: accuracyTable(sets), trust: trustTable(sets) };
  console.log([...Object.values(tables), worstTable(sets)].join('\n\n'));
  fillPage('repair.md', tables);
}

void program
  .argument('<FOLDER>', 'holds images/SET and labels/SET, with labels as PNG')
  .option('--cache <DIR>', "where the network's output is kept", path.join(PACKAGE_ROOT, '.cache/repair'))
  .option('--threads <N>', 'for the network', Number)
  .action(evaluate)
  .parseAsync();
