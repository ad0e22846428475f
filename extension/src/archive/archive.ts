import type { DicomFile } from '../../../src/dicom/write.ts';
import type { Catalogue } from '../files/catalogue.ts';
import { FILES_SOURCE } from '../ids.ts';
import type { Instance, Managers } from '../ohif/types.ts';
import { t } from '../translate.ts';
import type { Connection } from './connection.ts';
import { retrieveInstance, storeInstance } from './dicomweb.ts';

/** Whole DICOM files to and from the active data source. */
export class Archive {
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

  private get root(): string | undefined {
    return this.managers.extensionManager.getActiveDataSource()[0].getConfig()?.wadoRoot;
  }

  get hasFileSource(): boolean {
    return this.managers.extensionManager.getDataSources(FILES_SOURCE) !== undefined;
  }

  get canStore(): boolean {
    return Boolean(this.root);
  }

  /** Whether a stored object that is on show came from the archive, rather than from a file. */
  holds(SOPInstanceUID: string): boolean {
    return !this.catalogue.has(SOPInstanceUID);
  }

  async retrieve(instance: Instance): Promise<File> {
    const local = await this.catalogue.read(instance.SOPInstanceUID);
    if (local) return local;
    return new File(
      await retrieveInstance(this.connection, this.requireRoot(), instance),
      `${instance.SOPInstanceUID}.dcm`,
    );
  }

  async store(file: DicomFile): Promise<void> {
    await storeInstance(this.connection, this.requireRoot(), file);
  }

  private requireRoot(): string {
    if (!this.root) throw new Error(t('This mode needs a DICOMweb data source.'));
    return this.root;
  }
}
