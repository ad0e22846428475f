import { Command } from 'commander';
import { InputError } from '../src/errors';
import { PRODUCT, RESEARCH_NOTICE } from '../src/product';
import { addEvaluateCommand } from './commands/evaluate';
import { addMeasureCommand } from './commands/measure';
import { addMergeCommand } from './commands/merge';
import { addSegmentCommand } from './commands/segment';
import { EXIT } from './exit-status';
import { printable } from './platform/progress';
import { isSystemError } from './platform/system-error';
import { addViewCommand } from './viewer/view-command';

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
