import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { VesselMasks } from '../../src/classes';
import { masksFromLabels } from '../../src/evaluation/labels';
import { readPhotograph, type Photograph } from '../../src/photograph';
import { sharpReader } from './raster';

/** Reads a DICOM, JPEG, PNG or TIFF file. Frames are counted from 1. */
export async function openPhotograph(file: string, frame = 1): Promise<Photograph> {
  return readPhotograph({ name: path.basename(file), bytes: await readFile(file) }, sharpReader, frame);
}

/** Reads a picture of labels, in colour or black and white. */
export async function openMasks(file: string): Promise<VesselMasks> {
  return masksFromLabels(await sharpReader.decode(await readFile(file)));
}
