import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../src/errors.ts';
import { masksFromLabels, type LabelValues } from '../src/evaluation/labels.ts';
import type { VesselMasks } from '../src/image/classes.ts';
import type { Photograph } from '../src/image/photograph.ts';
import { readPhotograph, type NamedBytes } from '../src/pipeline/read-photograph.ts';
import { sharpReader } from './raster.ts';
import { causeOf } from './system-error.ts';

export async function readInput(file: string): Promise<NamedBytes> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new InputError(`${file} cannot be read: ${causeOf(error)}.`, { cause: error });
  });
  return { name: path.basename(file), bytes };
}

/** Reads a photograph in any format of docs/files.md. Frames are counted from 1. */
export async function openPhotograph(file: string, frame = 1): Promise<Photograph> {
  return readPhotograph(await readInput(file), sharpReader, frame);
}

/** Reads a picture of labels: in colour, in black and white, or as numbers whose meanings are given. */
export async function openMasks(file: string, values?: LabelValues): Promise<VesselMasks> {
  return masksFromLabels(await sharpReader.decode((await readInput(file)).bytes), values);
}
