import type { Command } from 'commander';
import type { LabelValues } from '../../src/evaluation/labels';
import type { Point } from '../../src/image/image';
import type { Disc } from '../../src/measure/landmarks';
import { PRODUCT } from '../../src/product';
import type { Request } from '../cohort/entry';
import { runCohort } from '../cohort/run-cohort';
import type { MaskMeasuring } from '../measure/worker';
import { addCohortOptions, type CohortOptions } from './cohort-options';
import { labelsOption, parseDisc, parsePoint } from './parse';

interface Options extends CohortOptions {
  disc?: Disc;
  fovea?: Point;
  labels?: LabelValues;
}

export function addMeasureCommand(program: Command): void {
  addCohortOptions(program.command('measure'), ['json', 'graph'], [])
    .description('measure masks from elsewhere: red artery, blue vein, green both, white unknown')
    .argument('<MASK...>', 'pictures of labels, and folders of them')
    .option('--disc <X,Y,R>', "the optic disc's centre and radius, in pixels", parseDisc)
    .option('--fovea <X,Y>', 'the fovea, in pixels', parsePoint)
    .addOption(labelsOption())
    .action(async (paths: string[], { out, format, shard, redo, threads, disc, fovea, umPerPx, labels }: Options) => {
      const request: Request<MaskMeasuring> = {
        command: 'measure',
        method: { version: PRODUCT.version },
        formats: format,
        measuring: { disc, fovea, micronsPerPixel: umPerPx, labels },
      };
      const setupFor = (jobs: number) => ({ workers: Math.min(jobs, threads), setup: undefined });
      const workers = { script: require.resolve('../measure/worker'), setupFor };
      process.exitCode = await runCohort({ paths, out, shard, redo, request, workers });
    });
}
