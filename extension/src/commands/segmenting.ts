import { requireFitForNetworks } from '../../../src/dicom/suitability.ts';
import { provenanceOf, type VesselModelName } from '../../../src/inference/models.ts';
import type { Reading } from '../reading/reading.ts';
import type { Origin } from '../reading/result.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';

/** Each network runs once a photograph, whoever asks first. */
export function originOf({ engine }: Session, reading: Reading, model: VesselModelName): Promise<Origin> {
  const run = async (): Promise<Origin> => {
    requireFitForNetworks((await reading.source()).header);
    const picture = await reading.picture();
    const started = performance.now();
    const [output, { backend, threads }] = await engine.segment(picture, model);
    if (model === 'tffm') Object.assign(reading, { landmarks: output.landmarks, quality: output.quality });
    const description = t('{backend} · network {network} s · in all {total} s', {
      backend:
        backend === 'webgpu'
          ? 'WebGPU'
          : t(threads > 1 ? 'WebAssembly, {threads} threads' : 'WebAssembly, 1 thread', { threads }),
      network: (output.networkMs / 1000).toFixed(2),
      total: ((performance.now() - started) / 1000).toFixed(2),
    });
    return { masks: output.masks, provenance: provenanceOf(model, backend), output, description };
  };
  return (reading.origins[model] ??= run().catch((error: unknown) => {
    reading.origins[model] = undefined;
    throw error;
  }));
}

/** If this fails, the reader learns why on asking for the masks. */
export function warmUp({ engine, screen }: Session, reading: Reading): void {
  const isWanted = (): boolean => screen.shown.includes(reading) && !reading.origins.tffm;
  engine.warm(() => (isWanted() ? reading.picture() : undefined)).catch(() => undefined);
}

/** Whether the reader agrees to set corrections aside. */
export function mayReplace(reading: Reading): boolean {
  return (
    !reading.hasUnsavedWork ||
    window.confirm(t('This replaces corrections that are not saved. Undo brings them back. Go on?'))
  );
}

/** Makes an origin the photograph's result, as a step that can be undone. */
export function adopt(session: Session, reading: Reading, origin: Origin): void {
  if (reading.result) reading.result.change({ origin, edits: [], rejected: [] });
  else reading.result = session.newResult(reading, origin, session.setting('retinalVessels.repair'));
  session.point({ highlight: undefined, joinFrom: undefined });
}

export async function segment(session: Session): Promise<void> {
  const reading = session.screen.active;
  if (!reading || reading.activity || !mayReplace(reading)) return;
  if (reading.result?.draft.origin.output) reading.origins.tffm = undefined;
  await showSegmented(session, reading);
}

export async function showSegmented(session: Session, reading: Reading): Promise<void> {
  await session.busy(reading, 'Segmenting', async () => {
    adopt(session, reading, await originOf(session, reading, 'tffm'));
    session.announce(t('Segmented.'));
    segmentAhead(session, reading);
  });
}

/** Has the next photograph ready for when the reader gets there. */
function segmentAhead(session: Session, current: Reading): void {
  const { photographs, shown } = session.screen;
  const next = photographs.at(photographs.indexOf(current) + 1);
  if (!next || next.result || !session.setting('retinalVessels.segmentAhead')) return;
  session.readings.use(...shown, next);
  // If it fails, the reader learns why on asking for it.
  originOf(session, next, 'tffm').catch(() => undefined);
}

export async function toggleComparison(session: Session): Promise<void> {
  const { screen } = session;
  const reading = screen.active;
  if (!reading) return;
  if (screen.isComparing) return screen.show(reading);
  await prepareComparison(session, reading);
  if (reading.compared && screen.active === reading) await screen.show(reading, reading);
}

async function prepareComparison(session: Session, reading: Reading): Promise<void> {
  if (reading.compared) return;
  await session.busy(reading, 'Segmenting', async () => {
    const withTffm = await originOf(session, reading, 'tffm');
    if (!reading.result) adopt(session, reading, withTffm);
    const without = await originOf(session, reading, 'baseline');
    reading.compared = [session.newResult(reading, withTffm, false), session.newResult(reading, without, false)];
  });
}

export async function togglePair({ screen }: Session): Promise<void> {
  const { active, photographs, shown, isComparing } = screen;
  if (!active) return;
  if (shown.length > 1 && !isComparing) return screen.show(active);
  const other = photographs[(photographs.indexOf(active) + 1) % photographs.length];
  if (other !== active) await screen.show(active, other);
}

export async function stepPhotograph({ screen }: Session, step: number): Promise<void> {
  const { active, photographs } = screen;
  const next = active && photographs[photographs.indexOf(active) + step];
  if (next) await screen.show(next);
}
