import type { DicomFile } from '../../../src/dicom/write.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import { choicesOf, hasChoices } from '../../../src/measure/choices.ts';
import type { Measurements } from '../../../src/measure/measure.ts';
import { measurementJson, measurementRow } from '../../../src/report/rows.ts';
import { rememberSaved } from '../files/remember.ts';
import { zipFiles } from '../files/zip.ts';
import type { Reading } from '../reading/reading.ts';
import { haveSameMasks, type Draft, type Result } from '../reading/result.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';

export type ExportFormat = 'seg' | 'sr' | 'report' | 'csv' | 'json';

/** A result's DICOM objects. They are made once a draft, so that a second try sends the same UIDs and leaves no doubles. */
interface Objects {
  draft: Draft;
  seg: DicomFile;
  sr?: DicomFile;
}

const latest = new WeakMap<Result, Objects>();
const storedUids = new Set<string>();

async function objectsOf(
  session: Session,
  reading: Reading,
  result: Result,
  withReport: boolean,
): Promise<[Draft, Record<string, DicomFile>]> {
  const { worker } = session;
  const photograph = await reading.open();
  const source = await reading.source();
  const values = withReport ? await measurementsOf(session, reading, result) : undefined;
  // No waiting from here to the first call, so that masks and values are of one draft even if the reader goes on editing.
  const { draft, masks, provenance } = result;
  const known = latest.get(result);
  const seg =
    known && haveSameMasks(known.draft, draft)
      ? known.seg
      : await worker.call((api) => api.writeSeg(masks, source, provenance));
  const objects = known?.draft === draft ? known : { draft, seg };
  latest.set(result, objects);
  if (values)
    objects.sr ??= await worker.call((api) =>
      api.writeSr(values, source, seg, provenance, hasChoices(draft) ? choicesOf(draft) : undefined),
    );
  return [
    draft,
    {
      ...(!source.isDicom && { photograph: await worker.call((api) => api.writePhotograph(photograph)) }),
      seg,
      ...(values && objects.sr && { sr: objects.sr }),
    },
  ];
}

async function measurementsOf(session: Session, reading: Reading, result: Result): Promise<Measurements> {
  await reading.origins.tffm;
  await session.analyser.follow(reading, result);
  if (result.measured?.draft !== result.draft) throw new InputError(t('There are no measurements yet.'));
  return result.measured.values;
}

/** From the file's name or the study's date, side and UID. The patient's name stays out of download lists. */
function fileStem({ photograph }: Reading): string {
  if (!photograph) return 'vessels';
  const { header, frame, isDicom } = photograph;
  const parts = isDicom
    ? [header.StudyDate, header.ImageLaterality, header.SOPInstanceUID.slice(-8)]
    : [header.SeriesDescription?.replace(/\.\w+$/, '')];
  return [...parts, header.NumberOfFrames > 1 && frame, 'vessels']
    .filter(Boolean)
    .join('-')
    .replace(/[^\p{L}\p{N}-]+/gu, '_');
}

function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // No closure: once minified, it would hold the photograph and its masks for that minute.
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

export async function exportResult(session: Session, format: ExportFormat): Promise<void> {
  const [reading, result] = session.screen.editable ?? [];
  if (!reading || !result) return;
  await session.busy(reading, 'Exporting', async () => {
    const [extension, content] = await (format === 'seg' || format === 'sr' ? dicomExport : textExport)(
      session,
      reading,
      result,
      format,
    );
    const name = `${fileStem(reading)}.${extension}`;
    download(name, content);
    session.announce(t('Downloaded {name}', { name }));
  });
}

async function dicomExport(
  session: Session,
  reading: Reading,
  result: Result,
  format: ExportFormat,
): Promise<[string, Blob]> {
  const [draft, files] = await objectsOf(session, reading, result, format === 'sr');
  // A SEG alone does not hold moved landmarks or vessels left out.
  if (files.sr || !hasChoices(draft)) reading.kept.add(draft);
  for (const file of [files.seg, files.sr]) if (file) await rememberSaved(session, reading, file);
  const entries = Object.entries(files).map(([kind, { bytes }]) => [`${kind}.dcm`, bytes] as const);
  if (entries.length > 1) return ['zip', zipFiles(Object.fromEntries(entries))];
  return ['dcm', new Blob([files.seg.bytes as BlobPart], { type: 'application/dicom' })];
}

async function textExport(
  session: Session,
  reading: Reading,
  result: Result,
  format: ExportFormat,
): Promise<[string, Blob]> {
  const photograph = await reading.open();
  const values = await measurementsOf(session, reading, result);
  const { provenance } = result;
  const identity = { sop_instance_uid: photograph.header.SOPInstanceUID, frame: photograph.frame };
  if (format === 'csv') {
    const row = { ...identity, ...measurementRow(values), backend: provenance.backend };
    return ['csv', new Blob([await session.worker.call((api) => api.csv([row]))], { type: 'text/csv' })];
  }
  if (format === 'json') {
    return [
      'json',
      new Blob([JSON.stringify({ ...identity, ...measurementJson(values, provenance) }, null, 1)], {
        type: 'application/json',
      }),
    ];
  }
  return [
    'html',
    new Blob([await session.worker.call((api) => api.report(photograph, values, provenance))], { type: 'text/html' }),
  ];
}

/** Stores the SEG and its report, one object at a time, leaving out what the archive already took. */
export async function storeResult(session: Session): Promise<void> {
  const [reading, result] = session.screen.editable ?? [];
  if (!reading || !result || !session.archive.canStore) return;
  const { origin } = result.draft;
  if (
    origin.storedAs &&
    session.archive.holds(origin.storedAs) &&
    reading.kept.has(result.draft) &&
    !result.isCorrected
  ) {
    return session.announce(t('Nothing has changed since this result was stored.'));
  }
  await session.busy(reading, 'Storing', async () => {
    const [draft, files] = await objectsOf(session, reading, result, true);
    for (const [kind, file] of Object.entries(files)) {
      if (storedUids.has(file.SOPInstanceUID)) continue;
      await session.archive.store(file).catch((error: unknown) => {
        const values = { kind: kind.toUpperCase(), reason: messageOf(error) };
        throw new Error(
          t('The {kind} was not stored. {reason} Your work is kept here: try again, or export it.', values),
        );
      });
      storedUids.add(file.SOPInstanceUID);
      if (kind !== 'photograph') await rememberSaved(session, reading, file);
    }
    reading.kept.add(draft);
    session.announce(t('Stored in the archive.'));
  });
}
