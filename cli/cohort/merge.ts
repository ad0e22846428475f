import { existsSync, readFileSync } from 'node:fs';
import { listFolder } from '../../library/folders.ts';
import { doneFrames, type Entry } from '../../library/results/entry.ts';
import { ownershipOf } from '../../library/results/fingerprint.ts';
import { describeDifference, isAlike, type Method } from '../../library/results/method.ts';
import { fold, possibleStems } from '../../library/results/names.ts';
import type { OutputFolder } from '../../library/results/output-folder.ts';
import { InputError } from '../../src/errors.ts';
import type { Lock } from './lock.ts';
import { commit, stage } from './staging.ts';

/**
 * Copies other folders' results into one, and returns the files that someone's own were in the way of.
 * Nothing is copied if two inputs claim one name, or if the results are unlike.
 */
export function gather(sources: OutputFolder[], { folder: target, newStaging }: Lock): string[] {
  const others = sources.filter(({ root }) => root !== target.root);
  if (others.length === 0) return [];
  requireAlike([target, ...others]);
  requireDistinctNames(others, target);
  return others.flatMap((source) =>
    source
      .entries()
      .flatMap((entry) => {
        const staging = newStaging();
        for (const [name, written] of Object.entries(entry.outputs)) {
          const file = source.pathOf(name);
          if (!existsSync(file)) continue;
          const copy = stage(staging, name, readFileSync(file));
          // A corrected file keeps the fingerprint of the original, so that it stays its owner's.
          if (ownershipOf(file, written) === 'ours') entry.outputs[name] = copy;
        }
        return commit(target, staging, entry);
      })
      .toArray(),
  );
}

function requireAlike(folders: OutputFolder[]): void {
  const first = new Map<string, { root: string; method: Method }>();
  for (const folder of folders) {
    for (const { command, method, rows } of folder.entries()) {
      if (doneFrames({ rows }).length === 0) continue;
      const other = first.getOrInsert(command, { root: folder.root, method });
      if (isAlike(method, other.method)) continue;
      throw new InputError(
        `Results in ${folder.root} were made with ${describeDifference(method, other.method)}, as in ${other.root}. ` +
          'One table cannot hold both. Make one of them again with --redo.',
      );
    }
  }
}

function requireDistinctNames(sources: OutputFolder[], target: OutputFolder): void {
  type Owner = Pick<Entry, 'file' | 'sha256'>;
  const owners = new Map<string, Owner>(
    target.entries().map(({ stem, file, sha256 }) => [fold(stem), { file, sha256 }]),
  );
  const strangers = new Set(
    listFolder(target.root)
      .files.filter((file) => !possibleStems(file).some((stem) => owners.has(stem)))
      .map(fold),
  );
  for (const source of sources) {
    for (const { stem, file, sha256, outputs } of source.entries()) {
      const owner = owners.getOrInsert(fold(stem), { file, sha256 });
      const isSame = owner.sha256 && sha256 ? owner.sha256 === sha256 : owner.file === file;
      if (!isSame) throw new InputError(`Both ${owner.file} and ${file} have results named ${stem}, and they differ.`);
      const taken = Object.keys(outputs).find((name) => strangers.has(fold(name)));
      if (taken) throw new InputError(`Merging would overwrite ${target.pathOf(taken)}. Choose another --out.`);
    }
  }
}
