import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../../src/errors.ts';
import { listFolder } from '../folders.ts';
import { entryFromJson, entryToJson, type Entry } from './entry.ts';
import { likelyOwnershipOf, ownershipOf, type Fingerprint, type Ownership } from './fingerprint.ts';

export const TABLE = 'results.csv';
export const STATE = '.tffm';
const ENTRIES = `${STATE}/entries`;

/** The folder given to --out. With one entry file an input, the shards of a run can share it. */
export class OutputFolder {
  readonly root: string;

  constructor(folder: string) {
    if (!OutputFolder.isAt(folder)) throw new InputError(`${folder} holds no results of tffm.`);
    this.root = realpathSync(folder);
  }

  static isAt(folder: string): boolean {
    return existsSync(path.join(folder, ENTRIES));
  }

  static create(folder: string): OutputFolder {
    if (existsSync(path.join(folder, TABLE)) && !existsSync(path.join(folder, STATE))) {
      throw new InputError(`${folder} already has a ${TABLE}, without tffm's ${STATE} folder. Choose another --out.`);
    }
    mkdirSync(path.join(folder, ENTRIES), { recursive: true });
    return new OutputFolder(folder);
  }

  pathOf(name: string): string {
    return path.join(this.root, name);
  }

  nameOf(file: string): string {
    return path.relative(this.root, file).replaceAll(path.sep, '/');
  }

  stems(): string[] {
    return this.records(ENTRIES).map((name) => name.replace(/^_/, ''));
  }

  entry(stem: string): Entry | undefined {
    return readEntry(this.pathOf(entryName(stem)));
  }

  /** One at a time, since all of a cohort's rows may not fit in memory. */
  *entries(stems = this.stems()): Generator<Entry> {
    for (const stem of stems) {
      const entry = this.entry(stem);
      if (entry) yield entry;
    }
  }

  save(entry: Entry): void {
    this.writeRecord(entryName(entry.stem), entryToJson(entry));
  }

  /** Removes an entry, and those of its outputs that nobody has changed. */
  forget({ stem, outputs }: Pick<Entry, 'stem' | 'outputs'>): void {
    for (const [name, written] of Object.entries(outputs)) this.removeIfOurs(name, written);
    rmSync(this.pathOf(entryName(stem)), { force: true });
  }

  removeIfOurs(name: string, written: Fingerprint): void {
    if (ownershipOf(this.pathOf(name), written) === 'ours') rmSync(this.pathOf(name), { force: true });
  }

  outputsThatAre(ownership: Ownership, { outputs }: Pick<Entry, 'outputs'>): string[] {
    return Object.keys(outputs).filter((name) => likelyOwnershipOf(this.pathOf(name), outputs[name]) === ownership);
  }

  /** The JSON files below one of our own folders, without their extension. */
  records(folder: string): string[] {
    if (!existsSync(this.pathOf(folder))) return [];
    const { files, unreadable } = listFolder(this.pathOf(folder));
    for (const { name, reason } of unreadable) throw new InputError(`${this.pathOf(`${folder}/${name}`)}: ${reason}`);
    return files.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
  }

  readRecord<T>(name: string): T | undefined {
    return readJson(this.pathOf(name), (json) => JSON.parse(json) as T);
  }

  writeRecord(name: string, json: string): void {
    mkdirSync(path.dirname(this.pathOf(name)), { recursive: true });
    writeFileAtomic.sync(this.pathOf(name), json);
  }
}

export function readEntry(file: string): Entry | undefined {
  return readJson(file, (json) => {
    const entry = entryFromJson(json, statSync(file).mtimeMs);
    if (!entry) throw new InputError(`${file} is from a later release of tffm. Upgrade, or choose another --out.`);
    return entry;
  });
}

function readJson<T>(file: string, parse: (json: string) => T): T | undefined {
  try {
    return parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error instanceof SyntaxError ? new InputError(`${file} is damaged. Delete it, and run again.`) : error;
  }
}

/** The underscore keeps the entry of a hidden input, given by name, from being hidden itself. */
function entryName(stem: string): string {
  return `${ENTRIES}/${stem.replace(/^[._]/, '_$&')}.json`;
}
