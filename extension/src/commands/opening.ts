import { newestFirst } from '../../../src/dicom/moment.ts';
import type { StoredSeg } from '../../../src/dicom/read-seg.ts';
import { COMPREHENSIVE_SR } from '../../../src/dicom/sop-classes.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import { BACKEND_LABELS } from '../../../src/inference/models.ts';
import { choicesOf } from '../../../src/measure/choices.ts';
import type { Instance } from '../ohif/types.ts';
import type { Reading, SavedSeg } from '../reading/reading.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { adopt, mayReplace, originOf, showSegmented, warmUp } from './segmenting.ts';

/**
 * Shows a photograph's newest stored result, or else the one worked out ahead.
 * Called when it comes on screen, and again as the study's other series arrive.
 */
export async function arrive(session: Session, reading: Reading): Promise<void> {
  session.readings.use(...session.screen.shown, reading);
  if (!(await reading.open().catch(() => undefined))) return;
  await findSaved(session, reading);
  const { result, error, saved, origins } = reading;
  const storedAs = result?.draft.origin.storedAs;
  const isUntouched = !result || (storedAs !== undefined && !result.canUndo && !result.canRedo);
  if (isUntouched && saved.length > 0 && storedAs !== saved[0].SOPInstanceUID)
    await openSaved(session, reading, saved[0]);
  else if (result) {
    if (isUntouched) restoreChoices(reading);
    await session.attempt(reading, () => session.analyser.follow(reading, result));
  } else if (origins.tffm) await showSegmented(session, reading);
  else warmUp(session, reading);
  // A stored result that could not be read may be the newest, so the reader must still hear of it.
  reading.error ??= error;
  session.changed();
}

function restoreChoices({ result, report, kept }: Reading): void {
  result?.change(choicesOf(report?.choices ?? { leftOut: [] }), true);
  if (result) kept.add(result.draft);
}

/** Looks through the study's SEGs and reports for those of this photograph. */
export async function findSaved(session: Session, reading: Reading): Promise<void> {
  for (const instance of session.readings.storedNear(reading)) {
    const { examined } = reading;
    const examine = instance.SOPClassUID === COMPREHENSIVE_SR ? examineReport : examineSeg;
    const examining = examined.get(instance.SOPInstanceUID) ?? examine(session, reading, instance);
    examined.set(instance.SOPInstanceUID, examining);
    await session.attempt(reading, () =>
      examining.catch((error: unknown) => {
        examined.delete(instance.SOPInstanceUID);
        throw new Error(t('A saved result of this study could not be read. {reason}', { reason: messageOf(error) }));
      }),
    );
  }
  session.changed();
}

async function examineSeg(session: Session, reading: Reading, instance: Instance): Promise<void> {
  if (instance.Rows !== reading.instance.Rows || instance.Columns !== reading.instance.Columns) return;
  const seg = await readStoredSeg(session, reading, instance);
  if (!seg) return;
  const { provenance, created, createdAt, SOPInstanceUID } = seg;
  reading.saved = [{ provenance, created, createdAt, SOPInstanceUID, instance }, ...reading.saved].sort(newestFirst);
}

async function examineReport({ archive, worker }: Session, reading: Reading, instance: Instance): Promise<void> {
  const file = await archive.retrieve(instance);
  const report = await worker.call((api) => api.readSr(file));
  if (report.references.includes(reading.instance.SOPInstanceUID))
    reading.reports = [report, ...reading.reports].sort(newestFirst);
}

async function readStoredSeg(
  { archive, worker }: Session,
  reading: Reading,
  instance: Instance,
): Promise<StoredSeg | undefined> {
  const [file, source] = await Promise.all([archive.retrieve(instance), reading.source()]);
  return worker.call((api) => api.readSeg(file, source));
}

export async function masksOfSaved(session: Session, reading: Reading, { instance }: SavedSeg): Promise<StoredSeg> {
  const seg = await readStoredSeg(session, reading, instance);
  if (!seg) throw new InputError(t('The SEG belongs to another photograph.'));
  return seg;
}

export function describeSaved({ createdAt, provenance }: SavedSeg): string {
  // On the reader's own clock, so that the list reads in order. Swedish dates are ISO 8601's.
  const when = createdAt && new Date(createdAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const { algorithm, version, backend, isEdited } = provenance;
  return [when, `${algorithm} ${version}`, backend && BACKEND_LABELS[backend], isEdited && t('corrected')]
    .filter(Boolean)
    .join(' · ');
}

export async function openSaved(session: Session, reading: Reading, saved: SavedSeg): Promise<void> {
  if (!mayReplace(reading)) return;
  await session.busy(reading, 'Opening the saved result', async () => {
    const { masks, provenance } = await masksOfSaved(session, reading, saved);
    adopt(session, reading, {
      masks,
      provenance,
      storedAs: saved.SOPInstanceUID,
      description: t('Saved result · {details}', { details: describeSaved(saved) }),
    });
    restoreChoices(reading);
  });
  // Measurements need the landmarks and the picture's quality, which only the networks give.
  await session.attempt(reading, async () => {
    await originOf(session, reading, 'tffm');
    if (reading.result) await session.analyser.follow(reading, reading.result);
  });
}
