import path from 'node:path';
import { InputError } from '../../src/errors';
import { isFolder, listFiles } from '../cohort/inputs';
import { fold } from '../cohort/names';

const MASK_EXTENSION = /\.(png|tiff?|gif|jpe?g)$/i;
const OVERLAY = /\.overlay\.png$/;

export interface MaskFile {
  /** The path below its folder, without extension. */
  name: string;
  file: string;
}

/** A folder's masks, by a key that is the same for a prediction and its reference. */
export function masksIn(folder: string): Map<string, MaskFile> {
  if (!isFolder(folder)) throw new InputError(`${folder} is not a folder.`);
  const masks = new Map<string, MaskFile>();
  for (const below of listFiles(folder)) {
    if (!MASK_EXTENSION.test(below) || OVERLAY.test(below)) continue;
    const mask = { name: below.replace(MASK_EXTENSION, ''), file: path.join(folder, below) };
    const rival = masks.get(fold(mask.name));
    if (rival) throw new InputError(`Both ${rival.file} and ${mask.file} could be the mask of ${mask.name}.`);
    masks.set(fold(mask.name), mask);
  }
  if (masks.size === 0) throw new InputError(`${folder} holds no PNG, TIFF, GIF or JPEG mask.`);
  return masks;
}
