import { requireFitForNetworks } from '../../../src/dicom/suitability.ts';
import { provenanceOf, type VesselModelName } from '../../../src/inference/models.ts';
import type { Prediction } from '../../../src/inference/prediction.ts';
import { choicesOf } from '../../../src/reading/choices.ts';
import { newReading, type Reading } from '../../../src/reading/reading.ts';
import { t } from '../translate.ts';
import { decoded } from './decoding.ts';
import { hasUnsavedWork } from './state.ts';
import type { Store } from './store.ts';

export interface NetworkRun {
  reading: Reading;
  prediction: Prediction;
  /** The backend and the time, in words. */
  description: string;
}

/** Each network runs once a photograph, whoever asks first. */
export function runOf(store: Store, id: string, model: VesselModelName): Promise<NetworkRun> {
  const cache = store.cacheOf(id);
  const run = async (): Promise<NetworkRun> => {
    const { source, pixels } = await decoded(store, id);
    requireFitForNetworks(source.header);
    const started = performance.now();
    const [{ start, prediction, networkMs }, { backend, threads }] = await store.platform.engine.segment(pixels, model);
    const description = t('{backend} · network {network} s · in all {total} s', {
      backend:
        backend === 'webgpu'
          ? 'WebGPU'
          : t(threads > 1 ? 'WebAssembly, {threads} threads' : 'WebAssembly, 1 thread', { threads }),
      network: (networkMs / 1000).toFixed(2),
      total: ((performance.now() - started) / 1000).toFixed(2),
    });
    const ended = {
      reading: newReading({ source, provenance: provenanceOf(model, backend), ...start }),
      prediction,
      description,
    };
    const { algorithm } = ended.reading.provenance;
    cache.endedRuns = [ended, ...cache.endedRuns.filter(({ reading }) => reading.provenance.algorithm !== algorithm)];
    return ended;
  };
  return (cache.runs[model] ??= run().catch((error: unknown) => {
    cache.runs[model] = undefined;
    throw error;
  }));
}

/** The run that a reading began with, until the photograph is freed. */
export function runBehind(store: Store, id: string, { startingMasks }: Reading): NetworkRun | undefined {
  return store.cacheOf(id).endedRuns.find(({ reading }) => reading.startingMasks === startingMasks);
}

/** If this fails, the reader learns why on asking for the masks. */
export function warmUp(store: Store, id: string, isShown: () => boolean): void {
  const wanted = () =>
    isShown() && !store.cacheOf(id).runs.tffm ? decoded(store, id).then(({ pixels }) => pixels) : undefined;
  store.platform.engine.warm(wanted).catch(() => undefined);
}

/** Whether the reader agrees to set corrections aside. */
export function mayReplace(store: Store, id: string): boolean {
  return (
    !hasUnsavedWork(store.get(id)) ||
    store.platform.confirm(t('This replaces corrections that are not saved. Undo brings them back. Go on?'))
  );
}

export async function segment(store: Store, id: string): Promise<void> {
  const { activity, work } = store.get(id);
  if (activity || !mayReplace(store, id)) return;
  if (work && runBehind(store, id, work.history.present)) store.cacheOf(id).runs.tffm = undefined;
  await store.busy(id, 'Segmenting', async () => {
    await startReading(store, id);
    store.tell(id, t('Segmented.'));
  });
}

/** The scale, landmarks and vessels left out are the photograph's, so a new run keeps them. */
async function startReading(store: Store, id: string): Promise<void> {
  const { reading } = await runOf(store, id, 'tffm');
  const last = store.get(id).work?.history.present;
  const isRepairOn = last?.proposal ? last.isRepairOn : store.platform.isRepairOn();
  store.change(id, { ...reading, ...(last && choicesOf(last)), isRepairOn });
  store.point({ highlight: undefined, joinFrom: undefined });
}

/** Has a photograph ready for when the reader gets there. If it fails, the reader learns why on asking for it. */
export async function segmentAhead(store: Store, id: string): Promise<void> {
  await decoded(store, id)
    .then(() => (store.get(id).work ? undefined : runOf(store, id, 'tffm')))
    .catch(() => undefined);
}

export async function prepareComparison(store: Store, id: string): Promise<void> {
  if (store.get(id).compared) return;
  await store.busy(id, 'Segmenting', async () => {
    if (store.get(id).compared) return;
    if (!store.get(id).work) await startReading(store, id);
    const plain = async (model: VesselModelName): Promise<Reading> =>
      // The comparison shows no measurements.
      ({ ...(await runOf(store, id, model)).reading, isRepairOn: false, findings: undefined });
    const [withTffm, without] = [await plain('tffm'), await plain('baseline')];
    store.update(id, { compared: [store.analyse(id, withTffm), store.analyse(id, without)] });
  });
}
