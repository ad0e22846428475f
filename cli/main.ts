import { Command } from 'commander';
import { InputError } from '../src/errors';
import { PRODUCT, RESEARCH_NOTICE } from '../src/product';
import { addEvaluateCommand } from './commands/evaluate';
import { addMergeCommand } from './commands/merge';
import { addSegmentCommand } from './commands/segment';
import { EXIT } from './exit-status';

const program = new Command('tffm')
  .description(`Retinal arteries and veins from fundus photographs. ${RESEARCH_NOTICE}`)
  .version(PRODUCT.version)
  .showHelpAfterError('(--help lists the options)');

addSegmentCommand(program);
addMergeCommand(program);
addEvaluateCommand(program);

program.parseAsync().catch((error: unknown) => {
  // Only a fault of ours deserves a stack trace. An error from a worker keeps its name but not its class.
  const isExplained = error instanceof Error && (error.name === InputError.name || 'syscall' in error);
  console.error(isExplained ? `error: ${error.message}` : error);
  process.exitCode = EXIT.couldNotRun;
});
