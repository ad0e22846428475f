import type { App } from '../app.ts';
import { FILES_SOURCE, MODE_ROUTE } from '../ids.ts';
import { showPhotograph } from '../store/opening.ts';
import { prepareComparison, segmentAhead } from '../store/segmenting.ts';

/** When a photograph comes on screen. */
export async function enterPhotograph(app: App, id: string): Promise<void> {
  const { store, screen, whenOpen } = app;
  store.use(...screen.shown.map((state) => state.id), id);
  const { SOPInstanceUID } = store.get(id).instance;
  const next = whenOpen.get(SOPInstanceUID);
  whenOpen.delete(SOPInstanceUID);
  await showPhotograph(store, id, () => screen.shown.some((state) => state.id === id));
  await next?.(id);
  if (store.get(id).work && store.cacheOf(id).runs.tffm) prepareNext(app, id);
}

/** Has the next photograph ready for when the reader gets there. */
export function prepareNext(app: App, id: string): void {
  const { store, screen } = app;
  const next = screen.beside(id, 1);
  if (!next || !app.isInMode || !store.get(id).work || !app.setting('retinalVessels.segmentAhead')) return;
  store.use(...screen.shown.map((state) => state.id), next);
  void segmentAhead(store, next);
}

export async function toggleComparison({ store, screen }: App, id: string): Promise<void> {
  if (screen.isComparing) return screen.show(id);
  await prepareComparison(store, id);
  if (store.get(id).compared && screen.active?.id === id) await screen.show(id, id);
}

export async function togglePair({ screen }: App, id: string): Promise<void> {
  if (screen.shown.length > 1 && !screen.isComparing) return screen.show(id);
  const other = screen.beside(id, 1) ?? screen.beside(id, -1);
  if (other) await screen.show(id, other);
}

export async function stepPhotograph(app: App, id: string, step: number): Promise<void> {
  const next = app.screen.beside(id, step);
  if (next) return app.screen.show(next);
  // Only the nearest files of a folder are open at a time.
  const { StudyInstanceUID } = app.store.get(id).instance;
  const folder = app.catalogue.folderAround(StudyInstanceUID);
  const study = folder[folder.indexOf(StudyInstanceUID) + step];
  if (study) openStudies(app, [study]);
}

export function openStudies({ managers }: App, studies: string[]): void {
  const to = `/${MODE_ROUTE}/${FILES_SOURCE}?StudyInstanceUIDs=${studies.map(encodeURIComponent).join(',')}`;
  managers.commandsManager.runCommand('navigateHistory', { to });
}
