import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { formatOf, formatOfName, SIGNATURE_BYTES, type FileFormat } from '../src/image/formats.ts';
import { causeOf } from './system-error.ts';

export interface LeftOut {
  name: string;
  reason: string;
}

/** Paths below the folder, sorted, with forward slashes. */
export interface Contents {
  files: string[];
  unreadable: LeftOut[];
}

/**
 * Everything below a folder but hidden files. A broken link is listed, so that it fails visibly.
 * Each folder is entered once, however many links lead to it.
 */
export function listFolder(root: string, mayEnter: (real: string, name: string) => boolean = () => true): Contents {
  const contents: Contents = { files: [], unreadable: [] };
  const entered = new Set<string>();
  const links: string[] = [];
  const enter = (below: string): void => {
    const folder = path.join(root, below);
    try {
      const real = realpathSync(folder);
      if (entered.has(real) || (below && !mayEnter(real, below))) return;
      entered.add(real);
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.name.startsWith('.')) continue;
        const name = path.posix.join(below, entry.name);
        if (entry.isDirectory()) enter(name);
        else if (entry.isSymbolicLink() && isFolder(path.join(root, name))) links.push(name);
        else if (entry.isFile() || entry.isSymbolicLink()) contents.files.push(name);
      }
    } catch (error) {
      contents.unreadable.push({ name: below, reason: `The folder cannot be read: ${causeOf(error)}.` });
    }
  };
  enter('');
  // Links come last, so that a folder keeps its own name.
  while (links.length > 0) links.splice(0).sort().forEach(enter);
  contents.files.sort();
  return contents;
}

export function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** By its extension, so that a damaged picture fails visibly; or else by its first bytes, as archives give none. */
export function formatOfFile(file: string): FileFormat | undefined {
  const named = formatOfName(file);
  if (named || path.basename(file).toUpperCase() === 'DICOMDIR') return named;
  const start = new Uint8Array(SIGNATURE_BYTES);
  try {
    if (!statSync(file).isFile()) return undefined;
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return undefined;
  }
  return formatOf(start);
}
