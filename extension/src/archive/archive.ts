import { RESULT_CLASSES } from '../../../src/dicom/sop-classes.ts';
import type { DicomFile } from '../../../src/dicom/write.ts';
import type { Catalogue } from '../files/catalogue.ts';
import { FILES_SOURCE } from '../ids.ts';
import type { Managers } from '../ohif/types.ts';
import type { Instance } from '../store/instance.ts';
import type { ArchiveAccess } from '../store/platform.ts';
import { t } from '../translate.ts';
import type { Connection } from './connection.ts';
import { metadataOfSeries, retrieveInstance, seriesOfStudy, storeInstance, TAGS, valueOf } from './dicomweb.ts';

/** Whole DICOM files to and from the active data source. */
export class Archive implements ArchiveAccess {
  private readonly managers: Managers;
  private readonly catalogue: Catalogue;
  readonly connection: Connection;
  /** Why the study that was asked for last could not be read whole. */
  failure?: string;

  constructor(managers: Managers, catalogue: Catalogue, connection: Connection) {
    this.managers = managers;
    this.catalogue = catalogue;
    this.connection = connection;
  }

  private get roots(): { wadoRoot?: string; qidoRoot?: string } {
    return this.managers.extensionManager.getActiveDataSource()[0].getConfig() ?? {};
  }

  get hasFileSource(): boolean {
    return this.managers.extensionManager.getDataSources(FILES_SOURCE) !== undefined;
  }

  get canStore(): boolean {
    return Boolean(this.roots.wadoRoot);
  }

  async retrieve(instance: Instance, signal?: AbortSignal): Promise<File> {
    const local = await this.catalogue.read(instance.SOPInstanceUID);
    if (local) return local;
    return new File(
      await retrieveInstance(this.connection, this.requireRoot(), instance, signal),
      `${instance.SOPInstanceUID}.dcm`,
    );
  }

  async store(file: DicomFile, signal: AbortSignal): Promise<void> {
    await storeInstance(this.connection, this.requireRoot(), file, signal);
  }

  async findResults(study: string, knownSeries: Set<string>, signal: AbortSignal): Promise<Instance[]> {
    const root = this.requireRoot();
    const results: Instance[] = [];
    for (const series of await seriesOfStudy(this.connection, this.roots.qidoRoot ?? root, study, signal)) {
      const [SeriesInstanceUID, modality] = [TAGS.series, TAGS.modality].map((tag) => String(valueOf(series, tag)));
      if (knownSeries.has(SeriesInstanceUID) || !['SEG', 'SR'].includes(modality)) continue;
      for (const attributes of await metadataOfSeries(this.connection, root, study, series, signal)) {
        const [SOPInstanceUID, SOPClassUID] = [TAGS.instance, TAGS.sopClass].map((tag) =>
          String(valueOf(attributes, tag)),
        );
        const [Rows, Columns] = [TAGS.rows, TAGS.columns].map((tag) => Number(valueOf(attributes, tag)));
        results.push({ StudyInstanceUID: study, SeriesInstanceUID, SOPInstanceUID, SOPClassUID, Rows, Columns });
      }
    }
    return results.filter(({ SOPClassUID }) => RESULT_CLASSES.includes(SOPClassUID));
  }

  private requireRoot(): string {
    const { wadoRoot } = this.roots;
    if (!wadoRoot) throw new Error(t('This mode needs a DICOMweb data source.'));
    return wadoRoot;
  }
}
