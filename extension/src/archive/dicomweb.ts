// The transactions of PS3.18 that we use, in the ways that archives differ: docs/archive.md.
import { getMultipartBoundary, parseMultipart } from '@remix-run/multipart-parser';
import type { DicomFile } from '../../../src/dicom/write.ts';
import type { Instance } from '../store/instance.ts';
import { t } from '../translate.ts';
import type { Answer, Connection } from './connection.ts';

/** A data set in DICOM JSON. */
export type Attributes = Record<string, { Value?: unknown[] } | undefined>;

export const TAGS = {
  study: '0020000D',
  series: '0020000E',
  instance: '00080018',
  sopClass: '00080016',
  modality: '00080060',
  rows: '00280010',
  columns: '00280011',
  referencedInstance: '00081155',
  failureReason: '00081197',
  failed: '00081198',
  stored: '00081199',
};

const JSON_TYPE = 'application/dicom+json';
/** Azure refuses a page of over 200. */
const PAGE = 100;
/** As stored: an archive that transcodes may leave the wrong colour model on the pixels. */
const INSTANCE_TYPES = [
  'multipart/related; type="application/dicom"; transfer-syntax=*',
  'application/dicom; transfer-syntax=*',
];
const NOT_ACCEPTABLE = [400, 406, 415];
/** The archive has this very instance: "duplicate SOP instance" of PS3.7, and Azure's own code. */
const ALREADY_STORED = [0x0111, 45070];

export const valueOf = (attributes: Attributes | undefined, tag: string): unknown => attributes?.[tag]?.Value?.[0];

export function pathOf(...parts: string[]): string {
  return parts.map(encodeURIComponent).join('/');
}

export async function readJson(connection: Connection, url: string, signal?: AbortSignal): Promise<Attributes[]> {
  const answer = await connection.send(url, { accept: JSON_TYPE, signal });
  if (answer.status === 204) return [];
  requireData(answer);
  const found = answer.bytes.length === 0 ? [] : jsonOf(answer);
  if (!found) throw new Error(t('The archive did not answer in DICOM JSON.'));
  return found;
}

/** QIDO-RS, page by page. A short page is not the last, since an archive may have a limit of its own. */
export async function search(
  connection: Connection,
  url: string,
  parameters: Record<string, string>,
  { key, most, signal }: { key: string; most: number; signal?: AbortSignal },
): Promise<{ matches: Attributes[]; isComplete: boolean }> {
  const matches = new Map<unknown, Attributes>();
  for (let offset = 0; matches.size <= most;) {
    const query = Object.entries({ ...parameters, limit: PAGE, offset }).map(
      // The commas of a list stay as they are: Orthanc does not decode them.
      ([name, value]) => `${name}=${encodeURIComponent(value).replaceAll('%2C', ',')}`,
    );
    const [page, known] = [await readJson(connection, `${url}?${query.join('&')}`, signal), matches.size];
    for (const match of page) matches.set(valueOf(match, key), match);
    // An archive that ignores the offset sends its first page again.
    if (matches.size === known) return { matches: [...matches.values()], isComplete: page.length !== PAGE };
    offset += page.length;
  }
  return { matches: [...matches.values()].slice(0, most), isComplete: false };
}

export async function seriesOfStudy(
  connection: Connection,
  root: string,
  study: string,
  signal?: AbortSignal,
): Promise<Attributes[]> {
  const everySeries = { key: TAGS.series, most: Infinity, signal };
  return (await search(connection, `${root}/${pathOf('studies', study, 'series')}`, {}, everySeries)).matches;
}

export function metadataOfSeries(
  connection: Connection,
  root: string,
  study: string,
  series: Attributes,
  signal?: AbortSignal,
): Promise<Attributes[]> {
  const path = pathOf('studies', study, 'series', String(valueOf(series, TAGS.series)), 'metadata');
  return readJson(connection, `${root}/${path}`, signal);
}

export async function retrieveInstance(
  connection: Connection,
  root: string,
  instance: Instance,
  signal?: AbortSignal,
): Promise<BlobPart[]> {
  const { StudyInstanceUID, SeriesInstanceUID, SOPInstanceUID } = instance;
  const url = `${root}/${pathOf('studies', StudyInstanceUID, 'series', SeriesInstanceUID, 'instances', SOPInstanceUID)}`;
  let answer = await connection.send(url, { accept: INSTANCE_TYPES[0], signal });
  if (NOT_ACCEPTABLE.includes(answer.status))
    answer = await connection.send(url, { accept: INSTANCE_TYPES[1], signal });
  requireData(answer);
  const boundary = getMultipartBoundary(answer.type);
  if (!boundary) return [answer.bytes];
  const [part] = parseMultipart(answer.bytes, { boundary, maxFileSize: Infinity, maxTotalSize: Infinity });
  return (part?.content ?? []) as BlobPart[];
}

/** STOW-RS. OHIF's own call takes a 202 with failures for success, so this reads the answer itself. */
export async function storeInstance(
  connection: Connection,
  root: string,
  file: DicomFile,
  signal: AbortSignal,
): Promise<void> {
  const boundary = `part-${file.SOPInstanceUID}`;
  const parts = [`--${boundary}\r\nContent-Type: application/dicom\r\n\r\n`, file.bytes, `\r\n--${boundary}--\r\n`];
  const answer = await connection.send(`${root}/studies`, {
    accept: JSON_TYPE,
    signal,
    upload: {
      type: `multipart/related; type="application/dicom"; boundary=${boundary}`,
      body: new Blob(parts as BlobPart[]),
    },
  });
  const { status } = answer;
  const [result] = jsonOf(answer) ?? [];
  const isOurs = (item: unknown): boolean =>
    valueOf(item as Attributes, TAGS.referencedInstance) === file.SOPInstanceUID;
  const failure = valueOf(result, TAGS.failed) as Attributes | undefined;
  const reason = Number(valueOf(failure, TAGS.failureReason));
  // A sign-in page also answers 200, so only the archive's own list proves that it has the object.
  const isStored = failure
    ? isOurs(failure) && ALREADY_STORED.includes(reason)
    : status < 300 && result?.[TAGS.stored]?.Value?.some(isOurs);
  if (isStored) return;
  if (status === 200 && !failure) throw new Error(t('The archive did not confirm the store.'));
  const refusal = t('The archive refused it (status {status}).', { status });
  throw new Error(reason ? `${refusal} ${t('Its reason has the code {reason}.', { reason })}` : refusal);
}

function requireData({ status, type }: Answer): void {
  if (status < 200 || status > 299) throw new Error(t('The archive answered with status {status}.', { status }));
  if (type.startsWith('text/html')) throw new Error(t('The archive answered with a web page, such as its sign-in.'));
}

function jsonOf({ bytes }: Answer): Attributes[] | undefined {
  try {
    return [JSON.parse(new TextDecoder().decode(bytes)) as Attributes | Attributes[]].flat();
  } catch {
    return undefined;
  }
}
