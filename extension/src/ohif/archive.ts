import { getMultipartBoundary, parseMultipart } from '@remix-run/multipart-parser';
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

  private get root(): string | undefined {
    return this.managers.extensionManager.getActiveDataSource()[0].getConfig()?.wadoRoot;
  }

  private get authorization(): Record<string, string> {
    return this.managers.servicesManager.services.userAuthenticationService.getAuthorizationHeader() ?? {};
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
    if (!this.root) throw new Error(t('This mode needs a DICOMweb data source.'));
    const [study, series, uid] = [instance.StudyInstanceUID, instance.SeriesInstanceUID, instance.SOPInstanceUID].map(
      encodeURIComponent,
    );
    const response = await fetch(`${this.root}/studies/${study}/series/${series}/instances/${uid}`, {
      // As stored: an archive that transcodes may leave the wrong colour model on the pixels. OHIF's client cannot ask for that.
      headers: { ...this.authorization, Accept: 'multipart/related; type="application/dicom"; transfer-syntax=*' },
    }).catch(() => undefined);
    const boundary = response?.ok && getMultipartBoundary(response.headers.get('Content-Type') ?? '');
    if (!boundary)
      throw new Error(t('The archive did not send the file (status {status}).', { status: response?.status ?? 0 }));
    const [part] = parseMultipart(new Uint8Array(await response.arrayBuffer()), {
      boundary,
      maxFileSize: Infinity,
      maxTotalSize: Infinity,
    });
    return new File(part.content as BlobPart[], `${uid}.dcm`);
  }

  /** Stores one object by STOW-RS. OHIF's own call takes a 202 with failures for success, so this reads the answer itself. */
  async store({ bytes, SOPInstanceUID }: DicomFile): Promise<void> {
    const boundary = `part-${SOPInstanceUID}`;
    const response = await fetch(`${this.root}/studies`, {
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
