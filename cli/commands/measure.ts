import type { Command } from 'commander';
import type { Point } from '../../src/image/image';
import type { Disc } from '../../src/measure/landmarks';
import { PRODUCT } from '../../src/product';
import { runCohort } from '../cohort/run-cohort';
import type { MeasureSetup } from '../measure/worker';
import { addCohortOptions, type CohortOptions } from './cohort-options';
import { parseDisc, parsePoint } from './parse';

interface Options extends CohortOptions {
  disc?: Disc;
  fovea?: Point;
}

export function addMeasureCommand(program: Command): void {
  addCohortOptions(program.command('measure'), ['json', 'graph'], [])
    .description('measure masks from elsewhere: red artery, blue vein, green both, white unknown')
    .argument('<MASK...>', 'files and folders of PNG, TIFF and JPEG')
    .option('--disc <X,Y,R>', "the optic disc's centre and radius, in pixels", parseDisc)
    .option('--fovea <X,Y>', 'the fovea, in pixels', parsePoint)
    .action(async (paths: string[], { out, format, shard, threads, disc, fovea, umPerPx }: Options) => {
      const setup = { disc, fovea, micronsPerPixel: umPerPx };
      process.exitCode = await runCohort<MeasureSetup>({
        paths,
        out,
        shard,
        command: 'measure',
        formats: format,
        settings: JSON.stringify({ version: PRODUCT.version, ...setup }),
        takesOutput: (file) => file.endsWith('.png') && !file.endsWith('.overlay.png'),
        worker: require.resolve('../measure/worker'),
        staff: (jobs) => ({ workers: Math.min(jobs, threads), setup }),
      });
    });
}
