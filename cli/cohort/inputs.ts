import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isDicom } from '../../src/dicom/signature';

export interface Input {
  /** Absolute. It identifies the input from one run to the next. */
  file: string;
  /** As the user would write it. */
  label: string;
  /** The path below the input folder, without extension, with forward slashes. */
  stem: string;
  /** Given by name, not found in a folder. */
  isNamed: boolean;
}

const PICTURE_EXTENSION = /\.(dcm|dicom|jpe?g|png|tiff?)$/i;

/** Every picture among files and folders, once each, in an order that is the same on every machine. */
export function findInputs(paths: string[], excludedFolder?: string): { inputs: Input[]; others: Input[] } {
  const inputs = new Map<string, Input>();
  const others: Input[] = [];
  for (const given of paths) {
    const isNamed = !isFolder(given);
    const folder = isNamed ? path.dirname(given) : given;
    const root = isFolder(folder) ? realpathSync(folder) : path.resolve(folder);
    for (const name of isNamed ? [path.basename(given)] : listFiles(root, excludedFolder)) {
      const file = path.join(root, name);
      const input = { file, label: path.join(folder, name), stem: stemOf(name), isNamed };
      if (!isNamed && !isPicture(file)) others.push(input);
      else if (!inputs.has(file)) inputs.set(file, input);
    }
  }
  return { inputs: [...inputs.values()], others };
}

/** File systems allow 255 bytes a name, and ours add a number, a frame and a suffix. */
const MAX_NAME_BYTES = 210;

function stemOf(name: string): string {
  const start = name.lastIndexOf('/') + 1;
  const { read } = new TextEncoder().encodeInto(name.slice(start), new Uint8Array(MAX_NAME_BYTES));
  return name.replace(PICTURE_EXTENSION, '').slice(0, start + read);
}

/** Sorted paths below a folder, without hidden ones. A broken link is listed, so that it fails visibly. */
export function listFiles(folder: string, excludedFolder?: string, ancestors: string[] = []): string[] {
  const real = realpathSync(folder);
  if (ancestors.includes(real) || (ancestors.length > 0 && real === excludedFolder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(file))) {
        return listFiles(file, excludedFolder, [...ancestors, real]).map((name) => `${entry.name}/${name}`);
      }
      return entry.isFile() || entry.isSymbolicLink() ? [entry.name] : [];
    })
    .sort();
}

export function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** Archives name DICOM files by number or by UID, so those are known by their first bytes. */
function isPicture(file: string): boolean {
  if (PICTURE_EXTENSION.test(file)) return true;
  if (path.basename(file).toUpperCase() === 'DICOMDIR') return false;
  const start = new Uint8Array(132);
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return false;
  }
  return isDicom(start);
}
