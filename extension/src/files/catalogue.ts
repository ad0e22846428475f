import { InputError } from '../../../src/errors.ts';
import type { ListedFile } from '../../../src/pipeline/listing.ts';
import { t } from '../translate.ts';

export interface CatalogueEntry extends ListedFile {
  /** Present for a file that the server listed. */
  url?: string;
  read(): Promise<Blob>;
}

/** The files that the server listed and those that were dropped on the page, by SOP Instance UID. */
export class Catalogue {
  private readonly entries = new Map<string, CatalogueEntry>();

  add(entry: CatalogueEntry): void {
    const known = this.entries.get(entry.header.SOPInstanceUID);
    // The UID of a JPEG or PNG follows from its content, so a DICOM file that shares it is its exported copy.
    const isExport = known?.isDicom !== entry.isDicom;
    if (known && known.digest !== entry.digest && !isExport) {
      throw new InputError(
        t('It has the same SOP Instance UID as {name}, so their results could be mixed up.', { name: known.name }),
      );
    }
    if (!known) this.entries.set(entry.header.SOPInstanceUID, entry);
  }

  /** For a file that has no DICOM description of its own. */
  titleOf(SOPInstanceUID: string): string | undefined {
    const entry = this.entries.get(SOPInstanceUID);
    return entry?.isDicom === false ? entry.name : undefined;
  }

  /** A JPEG or PNG is a study by itself, so its folder stands in for a study: these are the folder's, in order. */
  folderAround(StudyInstanceUID: string): string[] {
    const served = [...this.entries.values()].filter(({ url, isDicom }) => url && !isDicom);
    const folderOf = ({ name }: CatalogueEntry): string => name.slice(0, name.lastIndexOf('/') + 1);
    const own = served.find(({ header }) => header.StudyInstanceUID === StudyInstanceUID);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    return served
      .filter((entry) => own && folderOf(entry) === folderOf(own))
      .sort((a, b) => compare(a.name, b.name))
      .map(({ header }) => header.StudyInstanceUID);
  }

  async read(SOPInstanceUID: string): Promise<File | undefined> {
    const entry = this.entries.get(SOPInstanceUID);
    return entry && new File([await entry.read()], entry.name);
  }

  studies(): CatalogueEntry[][] {
    return groupBy([...this.entries.values()], ({ header }) => header.StudyInstanceUID);
  }

  seriesOf(StudyInstanceUID: string): CatalogueEntry[][] {
    const study = [...this.entries.values()].filter(({ header }) => header.StudyInstanceUID === StudyInstanceUID);
    return groupBy(study, ({ header }) => header.SeriesInstanceUID);
  }
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  return [...Map.groupBy(items, keyOf).values()];
}
