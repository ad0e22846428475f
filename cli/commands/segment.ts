import { availableParallelism } from 'node:os';
import { Option, type Command } from 'commander';
import { PRODUCT } from '../../src/product';
import { SUFFIXES, type Format } from '../cohort/names';
import { runCohort } from '../cohort/run-cohort';
import type { Shard } from '../cohort/shards';
import { resolveModel } from '../platform/model';
import { divideCores } from '../segment/cores';
import type { SegmentSetup } from '../segment/worker';
import { listOf, parseCount, parseShard } from './parse';

interface Options {
  out: string;
  format: Format[];
  model: string;
  repair: boolean;
  shard?: Shard;
  threads: number;
}

const FORMATS = Object.keys(SUFFIXES) as Format[];

export function addSegmentCommand(program: Command): void {
  program
    .command('segment')
    .description('segment photographs into arteries and veins; run it again to resume')
    .argument('<INPUT...>', 'files and folders of DICOM, JPEG, PNG and TIFF')
    .requiredOption('--out <DIR>', 'the folder for the outputs and results.csv')
    .addOption(
      new Option('--format <LIST>', `any of ${FORMATS.join(',')}`).argParser(listOf(FORMATS)).default(['png'], 'png'),
    )
    .option('--model <MODEL>', 'tffm, baseline or FILE.onnx', 'tffm')
    .option('--no-repair', "keep the network's plain output")
    .option('--shard <I/N>', 'do only the Ith of N equal shares, counted from 1', parseShard)
    .option('--threads <N>', 'the cores to use', parseCount, availableParallelism())
    .action(async (paths: string[], { out, format, shard, threads, repair, ...options }: Options) => {
      const model = resolveModel(options.model);
      process.exitCode = await runCohort<SegmentSetup>({
        paths,
        out,
        shard,
        formats: format,
        settings: JSON.stringify({ command: 'segment', version: PRODUCT.version, model: model.sha256, repair }),
        worker: require.resolve('../segment/worker'),
        staff(jobs) {
          const { workers, threadsEach } = divideCores(threads, jobs);
          return { workers, setup: { model: options.model, threads: threadsEach, repair } };
        },
      });
    });
}
