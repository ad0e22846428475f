import { SEGMENTATION_CLASSES } from '../../../src/dicom/sop-classes';
import type { StoredSeg } from '../../../src/dicom/read-seg';
import { InputError } from '../../../src/errors';
import { t } from '../ohif/translate';
import type { Instance } from '../ohif/types';
import type { Reading, SavedSeg } from '../reading/reading';
import type { Session } from '../reading/session';
import { adopt, mayReplace, originOf, segmentAhead } from './segmenting';

/** A photograph has come on screen: shows its newest stored result, or the one worked out ahead. */
export async function arrive(session: Session, reading: Reading): Promise<void> {
  session.readings.use(...session.screen.shown, reading);
  if (!(await reading.open().catch(() => undefined))) return;
  await findSaved(session, reading);
  const [newest] = reading.saved;
  const ahead = reading.origins.tffm;
  if (reading.result) return;
  if (newest) return openSaved(session, reading, newest);
  if (!ahead) return void session.engine.run((api, report) => api.warm(report)).catch(() => undefined);
  await session.busy(reading, t('Segmenting'), async () => {
    adopt(session, reading, await ahead);
    segmentAhead(session, reading);
  });
}

export async function findSaved(session: Session, reading: Reading): Promise<void> {
  const { Rows, Columns } = reading.instance;
  for (const instance of session.readings.storedNear(reading)) {
    const mayFit =
      SEGMENTATION_CLASSES.includes(instance.SOPClassUID) && instance.Rows === Rows && instance.Columns === Columns;
    if (!mayFit || reading.examined.has(instance.SOPInstanceUID)) continue;
    await session.attempt(reading, async () => {
      const seg = await readStoredSeg(session, reading, instance);
      const isNew = !reading.examined.has(instance.SOPInstanceUID);
      reading.examined.add(instance.SOPInstanceUID);
      if (!seg || !isNew) return;
      const { provenance, created, SOPInstanceUID } = seg;
      reading.saved = [...reading.saved, { provenance, created, SOPInstanceUID, instance }].sort((a, b) =>
        b.created.localeCompare(a.created),
      );
      session.changed();
    });
  }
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

export function describeSaved({ created, provenance }: SavedSeg): string {
  const when = created.replace(
    /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d).*)?$/,
    (_, y, m, d, h, min) => `${y}-${m}-${d}${h ? ` ${h}:${min}` : ''}`,
  );
  return [when, `${provenance.algorithm} ${provenance.version}`, provenance.isEdited && t('corrected')]
    .filter(Boolean)
    .join(' · ');
}

export async function openSaved(session: Session, reading: Reading, saved: SavedSeg): Promise<void> {
  if (!mayReplace(reading)) return;
  await session.busy(reading, t('Opening the saved result'), async () => {
    const { masks, provenance } = await masksOfSaved(session, reading, saved);
    adopt(session, reading, {
      masks,
      provenance,
      description: t('Saved result · {details}', { details: describeSaved(saved) }),
    });
  });
  // Measurements need the landmarks and the picture's quality, which only the networks give.
  await session.attempt(reading, async () => {
    await originOf(session, reading, 'tffm');
    if (reading.result) await session.analyser.follow(reading, reading.result);
  });
}
