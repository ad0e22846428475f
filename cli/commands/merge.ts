import type { Command } from 'commander';
import { OutputFolder, TABLE } from '../../library/results/output-folder.ts';
import { InputError } from '../../src/errors.ts';
import { withLock } from '../cohort/lock.ts';
import { gather } from '../cohort/merge.ts';
import { inTheWay } from '../cohort/run-jobs.ts';
import { requireAllShards } from '../cohort/shards.ts';
import { adoptTable, writeTable } from '../cohort/table.ts';
import { EXIT } from '../exit-status.ts';
import { printable } from '../terminal/progress.ts';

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
