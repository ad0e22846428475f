import { open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { isDicom } from '../../src/dicom/signature';
import { InputError, messageOf } from '../../src/errors';
import { listFile, type Listing } from '../../src/listing';
import { sharpReader } from '../platform/raster';

export interface Folder {
  listing: Listing;
  /** The file behind `photographs/<index>`. Nothing else in the folder is served. */
  paths: string[];
}

const PICTURE = /\.(jpe?g|png|dcm|dicom)$/i;

export async function listFolder(folder: string): Promise<Folder> {
  const root = await realpath(folder).catch(() => '');
  if (!root || !(await stat(root)).isDirectory()) throw new InputError(`${folder} is not a folder.`);
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const names = entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'DICOMDIR')
    .map((entry) => path.relative(root, path.join(entry.parentPath, entry.name)))
    .sort();

  const listing: Listing = { files: [], refused: [] };
  const paths: string[] = [];
  for (const name of names) {
    try {
      const file = await realpath(path.join(root, name));
      if (path.relative(root, file).split(path.sep)[0] === '..')
        throw new InputError('It is a link that leaves the folder.');
      if (!(await stat(file)).isFile()) continue;
      if (/\.tiff?$/i.test(name)) throw new InputError('Browsers cannot read TIFF; "tffm segment" can.');
      if (!PICTURE.test(name) && !(await startsAsDicom(file))) continue;
      const listed = await listFile({ name: path.basename(name), bytes: await readFile(file) }, sharpReader);
      listing.files.push({ ...listed, url: `photographs/${paths.length}` });
      paths.push(file);
    } catch (error) {
      listing.refused.push({ name, reason: messageOf(error) });
    }
  }
  return { listing, paths };
}

/** Archives export DICOM under any name, often with no extension. */
async function startsAsDicom(file: string): Promise<boolean> {
  const handle = await open(file);
  try {
    return isDicom((await handle.read(new Uint8Array(132))).buffer);
  } finally {
    await handle.close();
  }
}
