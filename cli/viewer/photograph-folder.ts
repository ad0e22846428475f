import { realpathSync } from 'node:fs';
import path from 'node:path';
import { readInput } from '../../library/files.ts';
import { formatOfFile, isFolder, listFolder, type LeftOut } from '../../library/folders.ts';
import { sharpReader } from '../../library/raster.ts';
import { stampOf } from '../../library/results/fingerprint.ts';
import { causeOf } from '../../library/system-error.ts';
import { InputError, messageOf } from '../../src/errors.ts';
import { FORMAT_LIST, formatOf } from '../../src/image/formats.ts';
import { requireBrowserFormat } from '../../src/image/raster.ts';
import { listFile, type ListedFile, type Listing } from '../../src/pipeline/listing.ts';

const LEAVES = 'It is a link that leaves the folder.';

export interface FolderListing {
  listing: Listing;
  /** Files that are no pictures. The page does not hear of them. */
  others: LeftOut[];
}

/** The photographs below a folder, as they are now. Nothing else in it is served, and nothing outside it. */
export class PhotographFolder {
  private readonly root: string;
  /** A file keeps its number, so that an open page's addresses stay right. */
  private readonly numbers = new Map<string, number>();
  private readonly names: string[] = [];
  private readonly described = new Map<string, { stamp?: string; file: ListedFile }>();

  constructor(folder: string) {
    if (!isFolder(folder)) throw new InputError(`${folder} is not a folder.`);
    this.root = realpathSync(folder);
  }

  async list(): Promise<FolderListing> {
    const refused: LeftOut[] = [];
    const mayEnter = (real: string, name: string): boolean => {
      if (!this.contains(real)) refused.push({ name, reason: LEAVES });
      return this.contains(real);
    };
    const { files: names, unreadable } = listFolder(this.root, mayEnter);
    const files: Listing['files'] = [];
    const others: LeftOut[] = [];
    for (const name of names) {
      if (!formatOfFile(path.join(this.root, name))) {
        others.push({ name, reason: `It is not ${FORMAT_LIST}.` });
        continue;
      }
      try {
        const file = await this.describe(name);
        files.push({
          ...file,
          name: name.replaceAll(path.sep, '/'),
          url: `photographs/${this.numbers.getOrInsertComputed(name, () => this.names.push(name) - 1)}`,
        });
      } catch (error) {
        refused.push({ name, reason: messageOf(error) });
      }
    }
    return { listing: { files, refused: [...refused, ...unreadable] }, others };
  }

  /** The file behind `photographs/<number>`. It is checked anew, since a link may have taken its place. */
  async read(number: number): Promise<Uint8Array> {
    if (!(number in this.names)) throw new InputError('There is no such photograph.');
    const { bytes } = await readInput(this.resolve(this.names[number]));
    if (!formatOf(bytes)) throw new InputError('It is no longer a picture.');
    return bytes;
  }

  private async describe(name: string): Promise<ListedFile> {
    const real = this.resolve(name);
    const [stamp, known] = [stampOf(real), this.described.get(name)];
    if (known && known.stamp === stamp) return known.file;
    const { bytes } = await readInput(real);
    requireBrowserFormat(formatOf(bytes));
    const file = await listFile({ name: path.basename(name), bytes }, sharpReader);
    this.described.set(name, { stamp, file });
    return file;
  }

  private resolve(name: string): string {
    let real;
    try {
      real = realpathSync(path.join(this.root, name));
    } catch (error) {
      throw new InputError(`It cannot be read: ${causeOf(error)}.`, { cause: error });
    }
    if (!this.contains(real)) throw new InputError(LEAVES);
    return real;
  }

  private contains(real: string): boolean {
    const below = path.relative(this.root, real);
    return below.split(path.sep)[0] !== '..' && !path.isAbsolute(below);
  }
}
