import { SEGMENTATION_CLASSES } from '../../../src/dicom/sop-classes.ts';
import { requirePhotographClass } from '../../../src/dicom/suitability.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import type { Listing } from '../../../src/pipeline/listing.ts';
import { scoreAgainst } from '../commands/measuring.ts';
import { findSaved, openSaved } from '../commands/opening.ts';
import { FILES_SOURCE, MODE_ROUTE } from '../ids.ts';
import type { Services } from '../ohif/types.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { unzipFiles } from './zip.ts';

const MAX_NAMED = 5;

export function reportRefused({ uiNotificationService }: Services, refused: Listing['refused']): void {
  for (const { name, reason } of refused.slice(0, MAX_NAMED)) {
    uiNotificationService.show({
      title: t('{name} was not opened', { name }),
      message: reason,
      type: 'error',
      duration: 15_000,
    });
  }
  if (refused.length <= MAX_NAMED) return;
  const message = refused
    .slice(MAX_NAMED)
    .map(({ name }) => name)
    .join(', ')
    .slice(0, 300);
  uiNotificationService.show({
    title: t('{count} more files were not opened', { count: refused.length - MAX_NAMED }),
    message,
    type: 'error',
    duration: 15_000,
  });
}

/** Photographs open as studies. A mask or a SEG goes to the photograph on screen. Nothing is uploaded. */
export async function openFiles(session: Session, dropped: File[]): Promise<void> {
  const refused: Listing['refused'] = [];
  const studies = new Set<string>();
  const segs = new Map<string, string>();
  const orRefuse = ({ name }: File, work: Promise<unknown>) =>
    work.catch((error) => refused.push({ name, reason: messageOf(error) }));
  const reading = session.isInMode ? session.screen.active : undefined;

  const add = async (file: File): Promise<void> => {
    if (file.name.toLowerCase().endsWith('.zip')) {
      for (const member of await unzipFiles(file)) await orRefuse(member, add(member));
      return;
    }
    const labels =
      reading &&
      dropped.length === 1 &&
      file.type === 'image/png' &&
      (await session.worker.call((api) => api.readLabels(file)));
    if (labels) return scoreAgainst(session, reading, file.name, async () => labels);
    const listed = await session.worker.call((api) => api.list(file));
    const { header } = listed;
    if (SEGMENTATION_CLASSES.includes(header.SOPClassUID) || header.Modality === 'SR') {
      session.catalogue.add({ ...listed, read: async () => file });
      session.readings.registerStored(header);
      if (header.Modality !== 'SR') segs.set(header.SOPInstanceUID, file.name);
      return;
    }
    requirePhotographClass(header);
    if (!session.archive.hasFileSource) throw new InputError(t('This viewer opens photographs from its archive only.'));
    session.catalogue.add({ ...listed, read: async () => file });
    studies.add(header.StudyInstanceUID);
  };
  for (const file of dropped) await orRefuse(file, add(file));

  if (studies.size > 0) {
    session.run('navigateHistory', {
      to: `/${MODE_ROUTE}/${FILES_SOURCE}?StudyInstanceUIDs=${[...studies].map(encodeURIComponent).join(',')}`,
    });
  } else if (segs.size > 0) {
    if (reading) await findSaved(session, reading);
    const matches = reading?.saved.filter(({ SOPInstanceUID }) => segs.delete(SOPInstanceUID)) ?? [];
    for (const name of segs.values())
      refused.push({ name, reason: reading?.error ?? t('It is not a SEG of the photograph on screen.') });
    if (reading && matches.length > 0) await openSaved(session, reading, matches[0]);
  }
  reportRefused(session.services, refused);
}

export function acceptDroppedFiles(session: Session): void {
  // Elsewhere in a hospital's OHIF, drops are not ours to take.
  const isOurs = (event: DragEvent): boolean =>
    Boolean(event.dataTransfer?.types.includes('Files')) && (session.archive.hasFileSource || session.isInMode);
  const claim = (event: DragEvent): void => {
    if (!isOurs(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === 'drop') void openFiles(session, [...(event.dataTransfer?.files ?? [])]);
  };
  for (const type of ['dragenter', 'dragover', 'drop'] as const) window.addEventListener(type, claim, true);
}
