import type { Command } from 'commander';
import { resolveModel } from '../../library/model.ts';
import { workerIn } from '../../library/package-root.ts';
import type { Request } from '../../library/results/entry.ts';
import { showsMeasurements, SUFFIXES, type Format } from '../../library/results/names.ts';
import { InputError } from '../../src/errors.ts';
import { FORMAT_LIST } from '../../src/image/formats.ts';
import { MODELS } from '../../src/inference/models.ts';
import { PRODUCT } from '../../src/product.ts';
import { runCohort } from '../cohort/run-cohort.ts';
import { divideCores } from '../segment/cores.ts';
import type { Measuring, SegmentSetup } from '../segment/worker.ts';
import { addCohortOptions, type CohortOptions } from './cohort-options.ts';

interface Options extends CohortOptions {
  model: string;
  repair: boolean;
  measure?: boolean;
  measureAnyway?: boolean;
}

export function addSegmentCommand(program: Command): void {
  addCohortOptions(program.command('segment'), Object.keys(SUFFIXES) as Format[], ['png'])
    .description('segment photographs into arteries and veins; run it again to resume')
    .argument('<INPUT...>', `files and folders of ${FORMAT_LIST}`)
    .option('--model <MODEL>', 'tffm, baseline or FILE.onnx', 'tffm')
    .option('--no-repair', "keep the network's plain output")
    .option('--measure', 'add calibres, tortuosity and the other measurements to results.csv')
    .option('--measure-anyway', 'measure photographs of poor quality too, and flag their values')
    .action(async (paths: string[], options: Options) => {
      const { out, format, shard, redo, threads, model, repair, measureAnyway = false, umPerPx } = options;
      const measure = Boolean(options.measure) || measureAnyway;
      if (umPerPx && !measure && !showsMeasurements(format)) throw new InputError('--um-per-px needs --measure.');
      const request: Request<Measuring> = {
        command: 'segment',
        method: { version: PRODUCT.version, networks: [resolveModel(model).sha256, MODELS.disc.sha256], repair },
        formats: format,
        measuring: measure || umPerPx ? { measureAnyway, micronsPerPixel: umPerPx } : undefined,
      };
      const setupFor = (jobs: number) => {
        const { workers, threadsEach } = divideCores(threads, jobs);
        return { workers, setup: { model, repair, threads: threadsEach } satisfies SegmentSetup };
      };
      const workers = { script: workerIn(import.meta.dirname, '../segment'), setupFor };
      process.exitCode = await runCohort({ paths, out, shard, redo, request, workers });
    });
}
