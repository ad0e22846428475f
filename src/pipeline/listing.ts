import { contentUids } from '../dicom/uid.ts';
import { isDicom } from '../image/dicom-signature.ts';
import type { Header } from '../image/photograph.ts';
import type { RasterReader } from '../image/raster.ts';
import { describeFile, type NamedBytes } from './read-photograph.ts';

/** A file as the study list knows it. */
export interface ListedFile {
  /** With its folders, below the one that is served. */
  name: string;
  header: Header;
  isDicom: boolean;
  /** Tells a copy of a file from another picture under the same UID. */
  digest: string;
}

/** What the viewer's server, or a static site, offers as photographs.json. */
export interface Listing {
  files: (ListedFile & { url: string })[];
  refused: { name: string; reason: string }[];
}

export async function listFile(file: NamedBytes, raster: RasterReader): Promise<ListedFile> {
  return {
    name: file.name,
    header: await describeFile(file, raster),
    isDicom: isDicom(file.bytes),
    digest: contentUids(file.bytes)('digest'),
  };
}
