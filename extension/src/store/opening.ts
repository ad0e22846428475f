import { newestFirst } from '../../../src/dicom/moment.ts';
import { COMPREHENSIVE_SR } from '../../../src/dicom/sop-classes.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import { BACKEND_LABELS, type Provenance } from '../../../src/inference/models.ts';
import type { Reading, Saved } from '../../../src/reading/reading.ts';
import { t } from '../translate.ts';
import { decoded } from './decoding.ts';
import type { Instance } from './instance.ts';
import { mayReplace, runOf, segment, warmUp } from './segmenting.ts';
import { hasUnsavedWork, mapWork, reportOn, unseenSegs, type SavedSeg } from './state.ts';
import type { Store } from './store.ts';

/**
 * Shows what a photograph has: the work kept in the browser, a saved reading that the reader has not seen,
 * or the run made ahead. Called when it comes on screen, and again as its study's series arrive.
 */
export async function showPhotograph(store: Store, id: string, isShown: () => boolean): Promise<void> {
  if (!(await decoded(store, id).catch(() => undefined))) return;
  if (store.platform.archive() || unexamined(store, id).length > 0) {
    await store.busy(id, 'Opening the saved reading', async (signal) => {
      await findSaved(store, id, signal);
      const state = store.get(id);
      const [newest] = state.savedSegs;
      if (unseenSegs(state).includes(newest) && !hasUnsavedWork(state)) await showSaved(store, id, newest, signal);
    });
  }
  if (store.get(id).work) await assess(store, id);
  else if (store.cacheOf(id).runs.tffm) await segment(store, id);
  else warmUp(store, id, isShown);
}

export function unexamined(store: Store, id: string) {
  return store.savedFiles.ofStudy(store.get(id).instance).filter(({ examinedFor }) => !examinedFor.has(id));
}

/** Asks the archive afresh, and looks through the study's SEGs and reports for those of this photograph. */
export async function findSaved(store: Store, id: string, signal: AbortSignal): Promise<void> {
  const { platform, savedFiles } = store;
  const { instance } = store.get(id);
  let unreadResult: string | undefined;
  const note = (error: unknown): undefined => {
    signal.throwIfAborted();
    unreadResult ??= t('A saved result of this study could not be read. {reason}', { reason: messageOf(error) });
  };
  const known = savedFiles.ofStudy(instance).filter(({ isInArchive }) => isInArchive);
  const knownSeries = new Set(known.map((file) => file.instance.SeriesInstanceUID));
  const found = await platform.archive()?.findResults(instance.StudyInstanceUID, knownSeries, signal).catch(note);
  for (const result of found ?? []) savedFiles.add(result, { isInArchive: true });
  for (const file of unexamined(store, id))
    await examine(store, id, file.instance, signal).then(() => file.examinedFor.add(id), note);
  store.update(id, { unreadResult });
}

async function examine(store: Store, id: string, candidate: Instance, signal: AbortSignal): Promise<void> {
  const { instance } = store.get(id);
  if (candidate.SOPClassUID === COMPREHENSIVE_SR) {
    const file = await fileOf(store, candidate.SOPInstanceUID, signal);
    const report = await store.platform.call((api) => api.readSr(file));
    if (report.references.includes(instance.SOPInstanceUID))
      store.update(id, { reports: [report, ...store.get(id).reports].sort(newestFirst) });
  } else if (candidate.Rows === instance.Rows && candidate.Columns === instance.Columns) {
    const [file, { source }] = await Promise.all([fileOf(store, candidate.SOPInstanceUID, signal), decoded(store, id)]);
    const seg = await store.platform.call((api) => api.describeSeg(file, source));
    if (seg) store.update(id, { savedSegs: [seg, ...store.get(id).savedSegs].sort(newestFirst) });
  }
}

async function fileOf({ savedFiles, platform }: Store, SOPInstanceUID: string, signal: AbortSignal): Promise<File> {
  const known = savedFiles.get(SOPInstanceUID);
  if (!known) throw new Error(`${SOPInstanceUID} is not a known result.`);
  return known.file ?? platform.retrieve(known.instance, signal);
}

export async function readingIn(
  store: Store,
  id: string,
  { SOPInstanceUID }: SavedSeg,
  signal: AbortSignal,
): Promise<Reading> {
  const [file, { source, field }] = await Promise.all([fileOf(store, SOPInstanceUID, signal), decoded(store, id)]);
  const choices = reportOn(store.get(id), SOPInstanceUID)?.choices;
  const reading = await store.platform.call((api) => api.readReading(file, source, field, choices));
  if (!reading) throw new InputError(t('The SEG belongs to another photograph.'));
  return reading;
}

async function showSaved(store: Store, id: string, seg: SavedSeg, signal: AbortSignal): Promise<void> {
  const reading = await readingIn(store, id, seg, signal);
  signal.throwIfAborted();
  const { SOPInstanceUID } = seg;
  const isSaved = !store.platform.archive() || store.savedFiles.get(SOPInstanceUID)?.isInArchive;
  store.change(id, reading);
  store.changeWork(id, ({ lastSaved }) => ({ lastSaved: isSaved ? { reading, SOPInstanceUID } : lastSaved }));
  // It supersedes the older ones.
  const { savedSegs } = store.get(id);
  markSeen(store, id, savedSegs.slice(savedSegs.findIndex((one) => one.SOPInstanceUID === SOPInstanceUID)));
  store.point({ highlight: undefined, joinFrom: undefined });
}

export function markSeen(store: Store, id: string, segs: readonly { SOPInstanceUID: string }[]): void {
  store.changeWork(id, ({ seen }) => ({ seen: [...new Set([...seen, ...segs.map((seg) => seg.SOPInstanceUID)])] }));
}

export async function openSaved(store: Store, id: string, seg: SavedSeg): Promise<void> {
  if (!mayReplace(store, id)) return;
  await store.busy(id, 'Opening the saved reading', (signal) => showSaved(store, id, seg, signal));
  await assess(store, id);
}

/** A SEG that holds only masks is measured once the networks have found the landmarks and judged the photograph. */
export function assess(store: Store, id: string): Promise<void> {
  const cache = store.cacheOf(id);
  const addFindings = async (): Promise<void> => {
    if (store.get(id).work?.history.present.findings) return;
    store.update(id, { unmeasurable: undefined });
    const { findings } = (await runOf(store, id, 'tffm')).reading;
    store.changeWork(id, (work) => mapWork(work, (reading) => (reading.findings ? reading : { ...reading, findings })));
  };
  return (cache.assessing ??= addFindings()
    .catch((error: unknown) => store.update(id, { unmeasurable: messageOf(error) }))
    .finally(() => (cache.assessing = undefined)));
}

export function describeSave({ by, at }: Saved, { algorithm, version, backend, isEdited }: Provenance): string {
  // On the reader's own clock, so that the list reads in order. Swedish dates are ISO 8601's.
  const when = at && new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const parts = [
    when,
    by?.replaceAll('^', ' '),
    `${algorithm} ${version}`,
    backend && BACKEND_LABELS[backend],
    isEdited && t('corrected'),
  ];
  return parts.filter(Boolean).join(' · ');
}

export const describeSeg = ({ creator, createdAt, provenance }: SavedSeg): string =>
  describeSave({ by: creator, at: createdAt }, provenance);
