import type { Command } from 'commander';
import { evaluateFolders, type EvaluateOptions } from '../../library/evaluate/evaluate.ts';
import { requireSupportedSize } from '../../src/image/image.ts';
import { EXIT } from '../exit-status.ts';
import { reportLeftOut } from '../terminal/left-out.ts';
import { printable } from '../terminal/progress.ts';
import { evaluationAsText } from '../terminal/scores.ts';
import { labelsOption, parseCount } from './parse.ts';

export function addEvaluateCommand(program: Command): void {
  program
    .command('evaluate')
    .description("score masks against references with the paper's metrics")
    .requiredOption('--pred <DIR>', 'the predicted masks')
    .requiredOption('--truth <DIR>', 'the reference masks, with the same paths below the folder')
    .option('--against <DIR>', 'other predictions, for paired differences')
    .option('--size <N>', "score at N × N, as the paper does at 512 (default: each picture's own size)", parseCount)
    .addOption(labelsOption())
    .option('--json', 'print every figure as JSON')
    .action(async ({ json, ...options }: EvaluateOptions & { json?: boolean }) => {
      if (options.size) requireSupportedSize({ width: options.size, height: options.size });
      const evaluation = await evaluateFolders(options);
      console.log(json ? JSON.stringify(evaluation, undefined, 2) : evaluationAsText(evaluation));
      reportLeftOut(evaluation.leftOut);
      for (const { name, reason } of evaluation.failed) console.error(printable(`Not scored: ${name}: ${reason}`));
      process.exitCode = evaluation.failed.length > 0 ? EXIT.someFailed : EXIT.allDone;
    });
}
