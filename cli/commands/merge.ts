import type { Command } from 'commander';
import { InputError } from '../../src/errors';
import { withLock } from '../cohort/lock';
import { gather } from '../cohort/merge';
import { OutputFolder, TABLE } from '../cohort/output-folder';
import { inTheWay } from '../cohort/run-jobs';
import { requireAllShards } from '../cohort/shards';
import { adoptTable, writeTable } from '../cohort/table';
import { EXIT } from '../exit-status';
import { printable } from '../platform/progress';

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
      process.exitCode = await withLock(out ?? folders[0], undefined, async (lock) => {
        const { folder } = lock;
        await adoptTable(lock);
        const undelivered = gather(sources, lock);
        for (const name of undelivered) console.error(printable(inTheWay(folder.pathOf(name))));
        const stems = folder.stems();
        const { name, notDone, isDisplaced } = await writeTable(lock, TABLE, stems);
        console.error(`${stems.length} inputs, ${notDone} rows failed or unfinished. See ${folder.pathOf(name)}`);
        return notDone + undelivered.length > 0 || isDisplaced ? EXIT.someFailed : EXIT.allDone;
      });
    });
}
