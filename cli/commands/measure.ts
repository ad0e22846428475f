import type { Command } from 'commander';
import { workerIn } from '../../library/package-root.ts';
import type { Request } from '../../library/results/entry.ts';
import type { LabelValues } from '../../src/evaluation/labels.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Point } from '../../src/image/image.ts';
import { PRODUCT } from '../../src/product.ts';
import { runCohort } from '../cohort/run-cohort.ts';
import type { MaskMeasuring } from '../measure/worker.ts';
import { addCohortOptions, type CohortOptions } from './cohort-options.ts';
import { labelsOption, parseDisc, parsePoint } from './parse.ts';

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
      const workers = { script: workerIn(import.meta.dirname, '../measure'), setupFor };
      process.exitCode = await runCohort({ paths, out, shard, redo, request, workers });
    });
}
