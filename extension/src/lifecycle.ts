import { App } from './app.ts';
import { enterPhotograph } from './commands/navigating.ts';
import type { Catalogue } from './files/catalogue.ts';
import { acceptDroppedFiles } from './files/drop.ts';
import { customizeMode } from './ohif/customizations.ts';
import { registerImageLoader } from './ohif/image-loader.ts';
import { notify } from './ohif/notify.ts';
import { openByKey, THUMBNAILS } from './ohif/open-by-key.ts';
import type { Cornerstone, Managers } from './ohif/types.ts';
import { unexamined } from './store/opening.ts';
import { prepareComparison } from './store/segmenting.ts';
import { fullTitleOf, hasUnsavedWork } from './store/state.ts';
import styles from './styles.css';
import { t } from './translate.ts';

const MODE_CONTEXT = 'RETINAL_VESSELS';

type CornerstoneUtilities = { exports: { getCornerstoneLibraries(): Cornerstone } };

export function startApp(managers: Managers, catalogue: Catalogue): App {
  // A bundled copy of Cornerstone would have a cache of its own.
  const utilities = managers.extensionManager.getModuleEntry<CornerstoneUtilities | undefined>(
    '@ohif/extension-cornerstone.utilityModule.common',
  );
  if (!utilities) throw new Error('List the retinal vessels extension after @ohif/extension-cornerstone.');
  const app = new App(managers, utilities.exports.getCornerstoneLibraries(), catalogue);
  document.head.append(Object.assign(document.createElement('style'), { textContent: styles }));
  registerImageLoader(app.libraries, app.store);
  acceptDroppedFiles(app);
  window.addEventListener('beforeunload', (event) => {
    if (app.store.atRisk.length > 0) event.preventDefault();
  });
  return app;
}

/** Returns what to call on leaving the mode. */
export function enterMode(app: App): () => void {
  const { store, screen, services } = app;
  const { viewportGridService: grid, displaySetService } = services;
  const leaving = new AbortController();
  app.isInMode = true;
  customizeMode(app);
  openByKey(THUMBNAILS, leaving.signal);
  // The newest context comes first, so the header's undo and redo buttons reach our history.
  const { commandsManager } = app.managers;
  commandsManager.createContext(MODE_CONTEXT);
  for (const name of ['undo', 'redo'] as const)
    commandsManager.registerCommand(MODE_CONTEXT, name, { commandFn: () => app.run(`${name}VesselEdit`) });

  let compared: string | undefined;
  const onGridChange = (): void => {
    if (store.view.display.colouring === 'difference' && !screen.isComparing) store.setDisplay({ colouring: 'class' });
    store.point({ joinFrom: undefined, cursor: undefined });
    // The reader may have put one thumbnail on both sides.
    const id = screen.isComparing ? screen.active?.id : undefined;
    if (id && id !== compared) void prepareComparison(store, id);
    compared = id;
  };
  const onNewSeries = (): void => {
    for (const { id } of screen.shown)
      if (!store.get(id).activity && unexamined(store, id).length > 0) void enterPhotograph(app, id);
  };
  const subscriptions = [
    grid.subscribe(grid.EVENTS.GRID_STATE_CHANGED, onGridChange),
    grid.subscribe(grid.EVENTS.ACTIVE_VIEWPORT_ID_CHANGED, onGridChange),
    displaySetService.subscribe(displaySetService.EVENTS.DISPLAY_SETS_ADDED, onNewSeries),
  ];
  return () => {
    leaving.abort();
    for (const subscription of subscriptions) subscription.unsubscribe();
    commandsManager.clearContext(MODE_CONTEXT);
    app.isInMode = false;
    app.archive.failure = undefined;
    screen.forget();
    store.setView({ tool: undefined });
    store.useNone();
    const titles = store.all.filter(hasUnsavedWork).map(fullTitleOf).join('; ');
    if (titles)
      notify(
        services,
        'warning',
        t('Corrections are not saved'),
        t('Open the study again to save them: {titles}', { titles }),
      );
  };
}
