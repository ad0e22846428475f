import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../../src/errors';
import type { Row } from '../../src/report/rows';
import { listFiles } from './inputs';
import type { Format } from './names';

/** What the folder remembers of one input. It is written before the outputs, to claim their names, and after. */
export interface Entry {
  stem: string;
  file: string;
  command: 'segment' | 'measure';
  /** The input's size and time of change when it was read. */
  version: string;
  /** Everything else that the result depends on. */
  settings: string;
  formats: Format[];
  status: 'unfinished' | 'done' | 'failed';
  /** Bytes, by path below the folder. */
  outputs: Record<string, number>;
  rows: Row[];
}

export const TABLE = 'results.csv';
export const STATE = '.tffm';
const ENTRIES = `${STATE}/entries`;

/** The folder given to --out. With one entry file an input, any number of machines can share it without locks. */
export class OutputFolder {
  readonly root: string;

  constructor(folder: string) {
    if (!existsSync(path.join(folder, ENTRIES))) throw new InputError(`${folder} holds no results of tffm.`);
    this.root = realpathSync(folder);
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

  stems(): string[] {
    return listFiles(this.pathOf(ENTRIES))
      .filter((name) => name.endsWith('.json'))
      .map((name) => decodeStem(name.slice(0, -'.json'.length)));
  }

  entry(stem: string): Entry {
    const file = this.pathOf(entryName(stem));
    try {
      return JSON.parse(readFileSync(file, 'utf8')) as Entry;
    } catch (error) {
      throw error instanceof SyntaxError ? new InputError(`${file} is damaged. Delete it and its outputs.`) : error;
    }
  }

  save(entry: Entry): void {
    // As null, a value that could not be measured keeps its column.
    this.write(
      entryName(entry.stem),
      JSON.stringify(entry, (_, value: unknown) => value ?? null),
    );
  }

  forget(stem: string): void {
    this.remove(entryName(stem));
  }

  isIntact(name: string, { outputs }: Pick<Entry, 'outputs'>): boolean {
    return name in outputs && statSync(this.pathOf(name), { throwIfNoEntry: false })?.size === outputs[name];
  }

  write(name: string, content: string | Uint8Array): void {
    const file = this.pathOf(name);
    mkdirSync(path.dirname(file), { recursive: true });
    const data =
      typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
    writeFileAtomic.sync(file, data);
  }

  remove(name: string): void {
    rmSync(this.pathOf(name), { force: true });
  }
}

/** The underscore keeps the entry of a hidden input, given by name, from being hidden itself. */
function entryName(stem: string): string {
  return `${ENTRIES}/${stem.replace(/^[._]/, '_$&')}.json`;
}

function decodeStem(name: string): string {
  return name.replace(/^_/, '');
}
