import { InputError } from '../../src/errors.ts';
import { isFolder, type LeftOut } from '../folders.ts';
import { findInputs } from '../results/inputs.ts';
import { fold } from '../results/names.ts';

export interface MaskFile {
  /** The path below its folder, without extension. */
  name: string;
  file: string;
}

export interface MaskFolder {
  folder: string;
  /** By a key that is the same for a prediction and its reference. */
  masks: Map<string, MaskFile>;
  leftOut: LeftOut[];
  unreadable: LeftOut[];
}

export function masksIn(folder: string): MaskFolder {
  if (!isFolder(folder)) throw new InputError(`${folder} is not a folder.`);
  const { inputs, ...others } = findInputs([folder], 'mask');
  const masks = new Map<string, MaskFile>();
  for (const { stem: name, label: file } of inputs) {
    const rival = masks.get(fold(name));
    if (rival) throw new InputError(`Both ${rival.file} and ${file} could be the mask of ${name}.`);
    masks.set(fold(name), { name, file });
  }
  if (masks.size === 0) throw new InputError(`${folder} holds no mask.`);
  return { folder, masks, ...others };
}
