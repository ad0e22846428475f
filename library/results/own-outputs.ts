import path from 'node:path';
import { fold, isTableName, possibleStems } from './names.ts';
import { OutputFolder } from './output-folder.ts';

type Test = (file: string) => boolean;

/** Gives a test of whether a file is an output of any results folder above it, also one that was corrected since. */
export function outputFinder(): Test {
  const known = new Map<string, Test[]>();
  const testsFor = (folder: string): Test[] => {
    const parent = path.dirname(folder);
    const tests = known.get(folder) ?? [
      ...(OutputFolder.isAt(folder) ? [outputsOf(new OutputFolder(folder))] : []),
      ...(parent === folder ? [] : testsFor(parent)),
    ];
    known.set(folder, tests);
    return tests;
  };
  return (file) => testsFor(path.dirname(file)).some((isOutput) => isOutput(file));
}

function outputsOf(folder: OutputFolder): Test {
  const stems = new Map(folder.stems().map((stem) => [fold(stem), stem]));
  return (file) => {
    const name = folder.nameOf(file);
    const owners = folder.entries(possibleStems(name).flatMap((folded) => stems.get(folded) ?? []));
    // A killed run may have placed outputs that its entry does not list yet.
    return isTableName(name) || owners.some(({ status, outputs }) => status === 'unfinished' || name in outputs);
  };
}
