import type { Command } from 'commander';
import { InputError } from '../../src/errors';
import { PRODUCT } from '../../src/product';
import { MODELS } from '../../src/segmentation/models';
import { SUFFIXES, type Format } from '../cohort/names';
import { runCohort } from '../cohort/run-cohort';
import { resolveModel } from '../platform/model';
import { divideCores } from '../segment/cores';
import type { SegmentSetup } from '../segment/worker';
import { addCohortOptions, type CohortOptions } from './cohort-options';

interface Options extends CohortOptions {
  model: string;
  repair: boolean;
  measure?: boolean;
  measureAnyway?: boolean;
}

export function addSegmentCommand(program: Command): void {
  addCohortOptions(program.command('segment'), Object.keys(SUFFIXES) as Format[], ['png'])
    .description('segment photographs into arteries and veins; run it again to resume')
    .argument('<INPUT...>', 'files and folders of DICOM, JPEG, PNG and TIFF')
    .option('--model <MODEL>', 'tffm, baseline or FILE.onnx', 'tffm')
    .option('--no-repair', "keep the network's plain output")
    .option('--measure', 'add calibres, tortuosity and the other measurements to results.csv')
    .option('--measure-anyway', 'measure photographs of poor quality too, and flag their values')
    .action(async (paths: string[], options: Options) => {
      const { out, format, shard, threads, model, repair, measureAnyway = false, umPerPx } = options;
      const measure = Boolean(options.measure) || measureAnyway || format.includes('sr') || format.includes('report');
      if (umPerPx && !measure) throw new InputError('--um-per-px needs --measure.');
      const choices = { repair, measure, measureAnyway, micronsPerPixel: umPerPx };
      const networks = [resolveModel(model).sha256, MODELS.disc.sha256];
      process.exitCode = await runCohort<SegmentSetup>({
        paths,
        out,
        shard,
        command: 'segment',
        formats: format,
        settings: JSON.stringify({ version: PRODUCT.version, networks, ...choices }),
        worker: require.resolve('../segment/worker'),
        staff(jobs) {
          const { workers, threadsEach } = divideCores(threads, jobs);
          return { workers, setup: { model, threads: threadsEach, ...choices } };
        },
      });
    });
}
