import { InputError } from '../../../src/errors.ts';
import type { ListedFile } from '../../../src/pipeline/listing.ts';
import { t } from '../translate.ts';

export interface CatalogueEntry extends ListedFile {
  read(): Promise<Blob>;
}

/** The files that the server listed and those that were dropped on the page, by SOP Instance UID. */
export class Catalogue {
  private readonly entries = new Map<string, CatalogueEntry>();

  add(entry: CatalogueEntry): void {
    const known = this.entries.get(entry.header.SOPInstanceUID);
    if (known && known.digest !== entry.digest) {
      throw new InputError(
        t('It has the same SOP Instance UID as {name}, so their results could be mixed up.', { name: known.name }),
      );
    }
    if (!known) this.entries.set(entry.header.SOPInstanceUID, entry);
  }

  has(SOPInstanceUID: string): boolean {
    return this.entries.has(SOPInstanceUID);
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
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}
