import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../src/errors.ts';
import { FORMAT_LIST, withoutExtension } from '../../src/image/formats.ts';
import { formatOfFile, isFolder, listFolder, type LeftOut } from '../folders.ts';
import { outputFinder } from './own-outputs.ts';

export interface Input {
  /** Absolute. */
  file: string;
  /** As the user would write it. */
  label: string;
  /** The path below the input folder, without extension, with forward slashes. */
  stem: string;
}

export interface FoundInputs {
  inputs: Input[];
  leftOut: LeftOut[];
  /** Folders that may hold more. */
  unreadable: LeftOut[];
}

export type InputKind = 'photograph' | 'mask';

/** Every picture among files and folders, once each, in an order that is the same on every machine. */
export function findInputs(paths: string[], kind: InputKind, excludedFolder?: string): FoundInputs {
  if (!paths.some((given) => existsSync(given))) throw new InputError(`There is no file or folder ${paths[0]}.`);
  const inputs = new Map<string, Input>();
  const found: Omit<FoundInputs, 'inputs'> = { leftOut: [], unreadable: [] };
  const isOutput = outputFinder();
  for (const given of paths) {
    const isNamed = !isFolder(given);
    const folder = isNamed ? path.dirname(given) : given;
    const root = isFolder(folder) ? realpathSync(folder) : path.resolve(folder);
    const { files, unreadable } = isNamed
      ? { files: [path.basename(given)], unreadable: [] }
      : listFolder(root, (real) => real !== excludedFolder);
    for (const { name, reason } of unreadable) found.unreadable.push({ name: path.join(folder, name), reason });
    for (const name of files) {
      const [file, label] = [path.join(root, name), path.join(folder, name)];
      if (inputs.has(file)) continue;
      if (!isNamed && !(kind === 'mask' && isMaskName(name)) && isOutput(file)) continue;
      const reason = isNamed ? undefined : objectionTo(file, kind);
      if (reason) found.leftOut.push({ name: label, reason });
      else inputs.set(file, { file, label, stem: stemOf(name) });
    }
  }
  return { inputs: [...inputs.values()], ...found };
}

const OVERLAY = '.overlay.png';
const isMaskName = (name: string): boolean => name.endsWith('.png') && !name.endsWith(OVERLAY);

function objectionTo(file: string, kind: InputKind): string | undefined {
  const format = formatOfFile(file);
  if (!format) return `It is not ${FORMAT_LIST}.`;
  if (kind === 'photograph') return undefined;
  if (format === 'DICOM') return 'Masks are not read from DICOM.';
  return file.endsWith(OVERLAY) ? 'It is an overlay, not a mask.' : undefined;
}

/** File systems allow 255 bytes a name, and ours add a number, a frame and a suffix. */
const MAX_NAME_BYTES = 210;

function stemOf(name: string): string {
  const start = name.lastIndexOf('/') + 1;
  const { read } = new TextEncoder().encodeInto(name.slice(start), new Uint8Array(MAX_NAME_BYTES));
  return withoutExtension(name).slice(0, start + read);
}
