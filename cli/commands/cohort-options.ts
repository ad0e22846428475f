import { Option, type Command } from 'commander';
import { availableParallelism } from 'node:os';
import type { Format } from '../../library/results/names.ts';
import type { Shard } from '../cohort/shards.ts';
import { listOf, parseCount, parseScaleOption, parseShard } from './parse.ts';

export interface CohortOptions {
  out: string;
  format: Format[];
  umPerPx?: number;
  shard?: Shard;
  redo?: boolean;
  threads: number;
}

/** The options that `segment` and `measure` share. */
export function addCohortOptions(command: Command, formats: Format[], usual: Format[]): Command {
  const format = new Option('--format <LIST>', `any of ${formats.join(',')}`).argParser(listOf(formats));
  return command
    .requiredOption('--out <DIR>', 'the folder for results.csv and the outputs')
    .addOption(format.default(usual, usual.join(',') || 'none'))
    .option('--um-per-px <N>', 'the scale for measurements, in micrometres per pixel', parseScaleOption)
    .option('--redo', "make the folder's other results again too, where they are unlike this run's")
    .option('--shard <I/N>', 'do only the Ith of N equal shares, counted from 1', parseShard)
    .option('--threads <N>', 'the cores to use', parseCount, availableParallelism());
}
