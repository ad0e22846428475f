// A result is made whole in a staging folder, and only then takes its place. A kill at any point loses nothing.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { entryToJson, mayReplace, type Entry } from '../../library/results/entry.ts';
import { fingerprintOf, keyOf, ownershipOf, type Fingerprint } from '../../library/results/fingerprint.ts';
import { readEntry, type OutputFolder } from '../../library/results/output-folder.ts';

/** Once this file is there, the result is whole, and the next run will put it in place if this one cannot. */
const ENTRY = 'entry.json';

export interface Successor extends Entry {
  /** The stem under which the same input had results before it was renamed. */
  formerStem?: string;
}

export function stage(staging: string, name: string, content: string | Uint8Array): Fingerprint {
  const file = path.join(staging, keyOf(name));
  writeFileSync(file, content, { flush: true });
  return fingerprintOf(file);
}

/** Returns the outputs that were not delivered, because someone's file has their name. */
export function commit(folder: OutputFolder, staging: string, successor: Successor): string[] {
  const earlier = folder.entry(successor.stem);
  if (!earlier || mayReplace(successor, earlier))
    writeFileAtomic.sync(path.join(staging, ENTRY), entryToJson(successor));
  else folder.save({ ...earlier, setback: String(successor.rows.find(({ reason }) => reason)?.reason) });
  return finishCommit(folder, staging);
}

/** Puts a whole result in place, and discards any other. It can be repeated after a kill. */
export function finishCommit(folder: OutputFolder, staging: string): string[] {
  const successor: Successor | undefined = readEntry(path.join(staging, ENTRY));
  const undelivered = successor ? putInPlace(folder, staging, successor) : [];
  rmSync(path.join(staging, ENTRY), { force: true });
  rmSync(staging, { recursive: true, force: true });
  return undelivered;
}

function putInPlace(folder: OutputFolder, staging: string, { formerStem, ...successor }: Successor): string[] {
  const earlier = folder.entry(successor.stem)?.outputs ?? {};
  const undelivered: string[] = [];
  for (const [name, written] of Object.entries(successor.outputs)) {
    const [staged, file] = [path.join(staging, keyOf(name)), folder.pathOf(name)];
    if (!existsSync(staged)) continue;
    if (ownershipOf(file, earlier[name]) !== 'theirs') {
      mkdirSync(path.dirname(file), { recursive: true });
      renameSync(staged, file);
    } else if (earlier[name]?.sha256 !== written.sha256 && ownershipOf(file, written) !== 'ours') {
      undelivered.push(name);
    }
  }
  for (const [name, written] of Object.entries(earlier)) {
    if (!(name in successor.outputs)) folder.removeIfOurs(name, written);
  }
  folder.save(successor);
  const former = formerStem === undefined ? undefined : folder.entry(formerStem);
  if (former && mayReplace(successor, former)) folder.forget(former);
  return undelivered;
}
