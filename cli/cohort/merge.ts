import { readFileSync } from 'node:fs';
import { InputError } from '../../src/errors';
import { listFiles } from './inputs';
import { fold, possibleStems } from './names';
import type { OutputFolder } from './output-folder';

/** Copies other folders' results into one. Nothing is copied if two inputs claim one name. */
export function gather(sources: OutputFolder[], target: OutputFolder): void {
  const others = sources.filter(({ root }) => root !== target.root);
  if (others.length === 0) return;
  requireDistinctNames(others, target);
  const recorded = new Set(target.stems());
  for (const source of others) {
    for (const stem of source.stems()) {
      const entry = source.entry(stem);
      const replaced = recorded.has(stem) ? Object.keys(target.entry(stem).outputs) : [];
      target.save({ ...entry, status: 'unfinished' });
      for (const name of replaced) target.remove(name);
      for (const name of Object.keys(entry.outputs)) target.write(name, readFileSync(source.pathOf(name)));
      target.save(entry);
    }
  }
}

function requireDistinctNames(sources: OutputFolder[], target: OutputFolder): void {
  const owners = new Map(target.stems().map((stem) => [fold(stem), target.entry(stem).file]));
  const strangers = new Set(
    listFiles(target.root)
      .filter((file) => !possibleStems(file).some((stem) => owners.has(stem)))
      .map(fold),
  );
  for (const source of sources) {
    for (const stem of source.stems()) {
      const { file, outputs } = source.entry(stem);
      const owner = owners.get(fold(stem)) ?? file;
      if (owner !== file) throw new InputError(`Both ${owner} and ${file} have results named ${stem}.`);
      owners.set(fold(stem), file);
      const taken = Object.keys(outputs).find((name) => strangers.has(fold(name)));
      if (taken) throw new InputError(`Merging would overwrite ${target.pathOf(taken)}. Choose another --out.`);
    }
  }
}
