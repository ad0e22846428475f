import { Command } from 'commander';
import { isSystemError } from '../library/system-error.ts';
import { InputError } from '../src/errors.ts';
import { PRODUCT, RESEARCH_NOTICE } from '../src/product.ts';
import { addEvaluateCommand } from './commands/evaluate.ts';
import { addMeasureCommand } from './commands/measure.ts';
import { addMergeCommand } from './commands/merge.ts';
import { addSegmentCommand } from './commands/segment.ts';
import { EXIT } from './exit-status.ts';
import { printable } from './terminal/progress.ts';
import { addViewCommand } from './viewer/view-command.ts';

const program = new Command('tffm')
  .description(`Retinal arteries and veins from fundus photographs. ${RESEARCH_NOTICE}`)
  .version(PRODUCT.version)
  .showHelpAfterError('(--help lists the options)');

addSegmentCommand(program);
addMeasureCommand(program);
addMergeCommand(program);
addEvaluateCommand(program);
addViewCommand(program);

program.parseAsync().catch((error: unknown) => {
  // Only a fault of ours deserves a stack trace.
  const isExplained = error instanceof InputError || isSystemError(error);
  console.error(isExplained ? printable(`error: ${error.message}`) : error);
  process.exitCode = EXIT.couldNotRun;
});
