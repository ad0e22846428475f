import type { Command } from 'commander';
import { InputError } from '../../src/errors';
import { gather } from '../cohort/merge';
import { OutputFolder, TABLE } from '../cohort/output-folder';
import { requireAllShards } from '../cohort/shards';
import { writeTable } from '../cohort/table';
import { EXIT } from '../exit-status';

export function addMergeCommand(program: Command): void {
  program
    .command('merge')
    .description(`join the shards of a run into one ${TABLE}`)
    .argument('<DIR...>', 'the output folders of the shards: one, if they shared it')
    .option('--out <DIR>', 'the folder to gather several into')
    .option('--partial', 'merge even though some shards have not finished')
    .action(async (folders: string[], { out, partial }: { out?: string; partial?: boolean }) => {
      if (out === undefined && folders.length > 1) throw new InputError('To merge several folders, give --out.');
      const sources = folders.map((folder) => new OutputFolder(folder));
      if (!partial) requireAllShards(sources);
      const target = out === undefined ? sources[0] : OutputFolder.create(out);
      gather(sources, target);
      const stems = target.stems();
      const notDone = await writeTable(target, TABLE, stems);
      console.error(`${stems.length} inputs, ${notDone} rows failed or unfinished. See ${target.pathOf(TABLE)}`);
      process.exitCode = notDone > 0 ? EXIT.someFailed : EXIT.allDone;
    });
}
