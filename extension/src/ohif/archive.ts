import type { DicomFile } from '../../../src/dicom/write';
import type { Catalogue } from '../files/catalogue';
import { FILES_SOURCE } from '../ids';
import { t } from './translate';
import type { Instance, Managers } from './types';

/** Whole DICOM files to and from the active data source. */
export class Archive {
  constructor(
    private readonly managers: Managers,
    private readonly catalogue: Catalogue,
  ) {}

  private get dataSource() {
    return this.managers.extensionManager.getActiveDataSource()[0];
  }

  private get authorization(): Record<string, string> {
    return this.managers.servicesManager.services.userAuthenticationService.getAuthorizationHeader() ?? {};
  }

  get hasFileSource(): boolean {
    return this.managers.extensionManager.getDataSources(FILES_SOURCE) !== undefined;
  }

  get canStore(): boolean {
    return Boolean(this.dataSource.getConfig()?.wadoRoot);
  }

  /** Whether a stored object that is on show came from the archive, rather than from a file. */
  holds(SOPInstanceUID: string): boolean {
    return !this.catalogue.has(SOPInstanceUID);
  }

  async retrieve(instance: Instance): Promise<File> {
    const local = await this.catalogue.read(instance.SOPInstanceUID);
    if (local) return local;
    const client = this.dataSource.retrieve.getWadoDicomWebClient?.();
    if (!client) throw new Error(t('This mode needs a DICOMweb data source.'));
    client.headers = this.authorization;
    const bytes = await client
      .retrieveInstance({
        studyInstanceUID: instance.StudyInstanceUID,
        seriesInstanceUID: instance.SeriesInstanceUID,
        sopInstanceUID: instance.SOPInstanceUID,
        // As stored: an archive that transcodes may leave the wrong colour model on the pixels.
        mediaTypes: [{ mediaType: 'application/dicom', transferSyntaxUID: '*' }],
      })
      .catch((error: { status?: number }) => {
        throw new Error(t('The archive did not send the file (status {status}).', { status: error.status ?? 0 }));
      });
    return new File([bytes], `${instance.SOPInstanceUID}.dcm`);
  }

  /** Stores one object by STOW-RS. OHIF's own call takes a 202 with failures for success, so this reads the answer itself. */
  async store({ bytes, SOPInstanceUID }: DicomFile): Promise<void> {
    const boundary = `part-${SOPInstanceUID}`;
    const response = await fetch(`${this.dataSource.getConfig().wadoRoot}/studies`, {
      method: 'POST',
      headers: {
        ...this.authorization,
        Accept: 'application/dicom+json',
        'Content-Type': `multipart/related; type="application/dicom"; boundary=${boundary}`,
      },
      body: new Blob([
        `--${boundary}\r\nContent-Type: application/dicom\r\n\r\n`,
        bytes as BlobPart,
        `\r\n--${boundary}--\r\n`,
      ]),
      signal: AbortSignal.timeout(120_000),
    }).catch(() => undefined);
    if (!response || response.status === 502) throw new Error(t('The connection to the archive was cut off.'));
    const answer = (await response.json().catch(() => undefined)) as StoreAnswer | StoreAnswer[] | undefined;
    const [result] = [answer].flat();
    const isListed = result?.[STORED]?.Value?.some((item) => item[INSTANCE_UID]?.Value?.[0] === SOPInstanceUID);
    const hasFailed = Boolean(result?.[FAILED]?.Value?.length);
    // A sign-in page also answers 200, so only the archive's own list proves that it has the object.
    if (response.ok && isListed && !hasFailed) return;
    throw new Error(
      response.status === 200 && !hasFailed
        ? t('The archive did not confirm the store.')
        : t('The archive refused it (status {status}).', { status: response.status }),
    );
  }
}

const STORED = '00081199';
const FAILED = '00081198';
const INSTANCE_UID = '00081155';
type StoreAnswer = Record<string, { Value?: Record<string, { Value?: string[] } | undefined>[] } | undefined>;
