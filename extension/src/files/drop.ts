import { fromEvent } from 'file-selector';
import { InputError, messageOf } from '../../../src/errors.ts';
import type { App } from '../app.ts';
import { openStudies } from '../commands/navigating.ts';
import { notify, reportRefused } from '../ohif/notify.ts';
import { openDroppedSeg, ownerOf, sortDropped } from '../store/dropped.ts';
import { scoreAgainst } from '../store/measuring.ts';
import { t } from '../translate.ts';

/** Photographs open as studies. A mask or a SEG goes to the photograph that it came with, or to the one on screen. */
export async function openFiles(app: App, files: File[]): Promise<void> {
  const { store, screen } = app;
  const { photographs: offered, segNames, masks, refused } = await sortDropped(store, files);
  const photographs = offered.filter(({ file, ...listed }) => {
    try {
      if (!app.archive.hasFileSource) throw new InputError(t('This viewer opens photographs from its archive only.'));
      app.catalogue.add({ ...listed, read: async () => file });
      return true;
    } catch (error) {
      refused.push({ name: listed.name, reason: messageOf(error) });
      return false;
    }
  });
  const shown = app.isInMode ? screen.active : undefined;
  const targets = photographs.length > 0 ? photographs.map(({ header }) => header) : shown ? [shown.instance] : [];
  const owners = masks.map(
    (mask) => (photographs.length > 0 ? ownerOf(mask, photographs)?.header : shown?.instance)?.SOPInstanceUID,
  );
  for (const { name } of masks.filter((_, i) => !owners[i]))
    refused.push({ name, reason: t('It is a mask. Open its photograph, and drop it there.') });

  const attach = async (id: string): Promise<void> => {
    await openDroppedSeg(store, id, segNames);
    for (const mask of masks.filter((_, i) => owners[i] === store.get(id).instance.SOPInstanceUID))
      await scoreAgainst(store, id, mask.name, async () => mask.masks);
  };
  if (targets.some(({ SOPInstanceUID }) => SOPInstanceUID !== shown?.instance.SOPInstanceUID)) {
    if (segNames.size + masks.length > 0)
      for (const { SOPInstanceUID } of targets) app.whenOpen.set(SOPInstanceUID, attach);
    openStudies(app, [...new Set(targets.map(({ StudyInstanceUID }) => StudyInstanceUID))]);
  } else {
    if (shown) await attach(shown.id);
    const reason = (shown && store.get(shown.id).unreadResult) ?? t('It is not a SEG of the photograph on screen.');
    for (const name of segNames.values()) refused.push({ name, reason });
  }
  reportRefused(app.services, refused);
}

export function acceptDroppedFiles(app: App): void {
  // Elsewhere in a hospital's OHIF, drops are not ours to take.
  const isOurs = (event: DragEvent): boolean =>
    Boolean(event.dataTransfer?.types.includes('Files')) && (app.archive.hasFileSource || app.isInMode);
  const claim = (event: DragEvent): void => {
    if (!isOurs(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type !== 'drop') return;
    // This walks dropped folders too.
    fromEvent(event).then(
      (files) => openFiles(app, files as File[]),
      (error) => notify(app.services, 'error', t('The files could not be read'), messageOf(error)),
    );
  };
  for (const type of ['dragenter', 'dragover', 'drop'] as const) window.addEventListener(type, claim, true);
}
