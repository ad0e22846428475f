import type { Measurements } from '../../../src/measure/measure.ts';
import type { DicomFile } from '../../../src/dicom/write.ts';
import { InputError, messageOf } from '../../../src/errors.ts';
import type { ConnectivityMetrics } from '../../../src/graph/connectivity.ts';
import { mapClasses, type ByClass } from '../../../src/image/classes.ts';
import type { Source } from '../../../src/image/photograph.ts';
import { PRODUCT } from '../../../src/product.ts';
import { provenanceOfReading, type Reading } from '../../../src/reading/reading.ts';
import { identityOf, readingJson, readingRow } from '../../../src/report/reading.ts';
import { connectivityRow, measurementRow } from '../../../src/report/rows.ts';
import { t } from '../translate.ts';
import { decoded } from './decoding.ts';
import { assess, describeSeg, findSaved, markSeen } from './opening.ts';
import { unseenSegs } from './state.ts';
import type { Store } from './store.ts';
import { zipFiles } from './zip.ts';

export type ExportFormat = 'seg' | 'sr' | 'report' | 'csv' | 'json';

/** A reading's DICOM objects are made once, so that a second try sends the same UIDs and leaves no doubles. */
export interface ExportedObjects {
  reading: Reading;
  reader: string;
  seg: DicomFile;
  sr?: DicomFile;
}

interface Measured {
  reading: Reading;
  values: Measurements;
  connectivity: ByClass<ConnectivityMetrics>;
}

/** Of one and the same reading, even if the reader goes on editing. */
async function measured(store: Store, id: string): Promise<Measured> {
  await assess(store, id);
  const { analysis, unmeasurable } = store.get(id);
  await analysis?.ready();
  if (!analysis?.connectivity || analysis.measured?.reading !== analysis.reading) {
    throw new InputError(unmeasurable ?? t('There are no measurements yet.'));
  }
  return { ...analysis.measured, connectivity: mapClasses(analysis.connectivity.classes, ({ metrics }) => metrics) };
}

/** By the suffix of their file names, in the order in which they refer to each other. */
async function dicomObjects(store: Store, id: string, reading: Reading, values?: Measurements) {
  const { call } = store.platform;
  const { reader } = store.view;
  const cache = store.cacheOf(id);
  const { photograph } = await decoded(store, id);
  if (cache.exported?.reading !== reading || cache.exported.reader !== reader) {
    const saved = { by: reader, at: Date.now() };
    cache.exported = { reading, reader, seg: await call((api) => api.writeReadingSeg({ ...reading, saved })) };
    markSeen(store, id, [cache.exported.seg]);
  }
  const { seg } = cache.exported;
  const sr = values && (cache.exported.sr ??= await call((api) => api.writeReadingSr(reading, values, seg)));
  return {
    ...(!photograph.isDicom && { source: await call((api) => api.writePhotograph(photograph)) }),
    seg,
    ...(sr && { sr }),
  };
}

/** Lists what was just written among the photograph's saved results. */
async function remember(store: Store, { bytes, SOPInstanceUID }: DicomFile, isInArchive: boolean): Promise<void> {
  const file = new File([bytes as BlobPart], `${SOPInstanceUID}.dcm`);
  const { header } = await store.platform.call((api) => api.list(file));
  store.savedFiles.add(header, { file, isInArchive });
}

/** From the file's name or the study's date, side and UID. The patient's name stays out of download lists. */
function fileStem({ header, frame, isDicom }: Source): string {
  const parts = isDicom
    ? [header.StudyDate, header.ImageLaterality, header.SOPInstanceUID.slice(-8)]
    : [header.SeriesDescription?.replace(/\.\w+$/, '')];
  return [...parts, header.NumberOfFrames > 1 && frame, 'vessels']
    .filter(Boolean)
    .join('-')
    .replace(/[^\p{L}\p{N}-]+/gu, '_');
}

export async function exportReading(store: Store, id: string, format: ExportFormat): Promise<void> {
  const { work, activity } = store.get(id);
  if (!work || activity) return;
  const { present } = work.history;
  const stem = fileStem(present.source);
  const deliver = (extension: string, content: Blob): void => {
    store.platform.download(`${stem}.${extension}`, content);
    store.tell(id, t('Downloaded {name}', { name: `${stem}.${extension}` }));
  };
  await store.busy(id, 'Exporting', async (signal) => {
    if (format !== 'seg' && format !== 'sr') return deliver(...(await textExport(store, id, format)));
    const { reading, values } = format === 'sr' ? await measured(store, id) : { reading: present, values: undefined };
    const objects = await dicomObjects(store, id, reading, values);
    const entries = Object.entries(objects).map(([kind, { bytes }]) => [`${stem}.${kind}.dcm`, bytes] as const);
    if (entries.length > 1) deliver('zip', zipFiles(Object.fromEntries(entries)));
    else deliver('dcm', new Blob([objects.seg.bytes as BlobPart], { type: 'application/dicom' }));
    // Where there is an archive, work is saved once it is there.
    if (store.platform.archive()) return;
    store.changeWork(id, () => ({ lastSaved: { reading, SOPInstanceUID: objects.seg.SOPInstanceUID } }));
    for (const file of [objects.seg, objects.sr]) if (file) await remember(store, file, false);
    await findSaved(store, id, signal);
  });
}

async function textExport(store: Store, id: string, format: 'report' | 'csv' | 'json'): Promise<[string, Blob]> {
  const { call } = store.platform;
  const { reading, values, connectivity } = await measured(store, id);
  const identity = identityOf(reading, store.get(id).fileName);
  if (format === 'csv') {
    const made = { software: `${PRODUCT.name} ${PRODUCT.version}`, edited: provenanceOfReading(reading).isEdited };
    const row = {
      ...identity,
      ...made,
      ...readingRow(reading),
      sop_instance_uid: identity.sop_instance_uid,
      ...measurementRow(values),
      ...connectivityRow(connectivity),
    };
    return ['csv', new Blob([await call((api) => api.csv([row]))], { type: 'text/csv' })];
  }
  if (format === 'json') {
    const json = JSON.stringify({ ...identity, ...readingJson(reading, connectivity, values) }, undefined, 1);
    return ['json', new Blob([json], { type: 'application/json' })];
  }
  const { photograph } = await decoded(store, id);
  return [
    'html',
    new Blob([await call((api) => api.report(photograph.image, reading, values))], { type: 'text/html' }),
  ];
}

/** Asks the archive what it has, and then stores the SEG and its report, leaving out what it already took. */
export async function storeReading(store: Store, id: string): Promise<void> {
  const archive = store.platform.archive();
  if (!archive || !store.get(id).work || store.get(id).activity) return;
  await store.busy(id, 'Storing', async (signal) => {
    await findSaved(store, id, signal);
    const { reading, values } = await measured(store, id);
    const state = store.get(id);
    const { lastSaved } = state.work ?? {};
    const isSuperseded =
      unseenSegs(state).length === 0 && lastSaved?.SOPInstanceUID !== state.savedSegs.at(0)?.SOPInstanceUID;
    if (lastSaved?.reading === reading && !isSuperseded)
      return store.tell(id, t('Nothing has changed since this reading was stored.'));
    if (!maySupersede(store, id)) return store.tell(id, t('Not stored.'));

    const objects = await dicomObjects(store, id, reading, values);
    for (const [kind, file] of Object.entries(objects)) {
      if (store.savedFiles.get(file.SOPInstanceUID)?.isInArchive) continue;
      await archive.store(file, signal).catch((error: unknown) => {
        const values = { kind: kind === 'source' ? t('photograph') : kind.toUpperCase(), reason: messageOf(error) };
        throw new Error(
          t('The {kind} was not stored. {reason} Your work is kept here: try again, or export it.', values),
        );
      });
      if (kind !== 'source') await remember(store, file, true);
    }
    store.changeWork(id, () => ({ lastSaved: { reading, SOPInstanceUID: objects.seg.SOPInstanceUID } }));
    store.cacheOf(id).exported = undefined;
    await findSaved(store, id, signal);
    store.tell(id, t('Stored in the archive.'));
  });
}

function maySupersede(store: Store, id: string): boolean {
  const state = store.get(id);
  const unseen = unseenSegs(state);
  const doubt =
    unseen.length > 0
      ? t('The archive has a reading that you have not seen: {details}.', { details: describeSeg(unseen[0]) })
      : state.unreadResult;
  if (!doubt) return true;
  if (!store.platform.confirm(`${doubt} ${t('Yours would open in its place. Store all the same?')}`)) return false;
  markSeen(store, id, unseen);
  // An object written before the colleague's would be the older one.
  if (unseen.length > 0) store.cacheOf(id).exported = undefined;
  return true;
}

export async function clearBrowserCopies(store: Store, id: string): Promise<void> {
  const question = t(
    'This clears every reading that this browser keeps. Corrections that were not saved will be lost with this tab. Go on?',
  );
  if (!store.platform.confirm(question)) return;
  await store.copies.clear().then(
    () => store.tell(id, t('This browser keeps no readings now.')),
    (error) => store.fail(id, error),
  );
}
