import { arrive } from './commands/opening.ts';
import type { Catalogue } from './files/catalogue.ts';
import { acceptDroppedFiles } from './files/drop.ts';
import { customizeMode } from './ohif/customizations.ts';
import { registerImageLoader } from './ohif/image-loader.ts';
import type { Cornerstone, Managers } from './ohif/types.ts';
import { Session } from './reading/session.ts';
import styles from './styles.css';
import { t } from './translate.ts';

const MODE_CONTEXT = 'RETINAL_VESSELS';

type CornerstoneUtilities = { exports: { getCornerstoneLibraries(): Cornerstone } };

export function startSession(managers: Managers, catalogue: Catalogue): Session {
  // A bundled copy of Cornerstone would have a cache of its own.
  const utilities = managers.extensionManager.getModuleEntry<CornerstoneUtilities | undefined>(
    '@ohif/extension-cornerstone.utilityModule.common',
  );
  if (!utilities) throw new Error('List the retinal vessels extension after @ohif/extension-cornerstone.');
  const session = new Session(managers, utilities.exports.getCornerstoneLibraries(), catalogue);
  document.head.append(Object.assign(document.createElement('style'), { textContent: styles }));
  registerImageLoader(session.libraries, (imageId) => session.readings.get(imageId));
  acceptDroppedFiles(session);
  window.addEventListener('beforeunload', (event) => {
    if (session.readings.unsaved().length > 0) event.preventDefault();
  });
  return session;
}

/** Returns what to call on leaving the mode. */
export function enterMode(session: Session): () => void {
  session.isInMode = true;
  customizeMode(session);
  const { viewportGridService: grid, displaySetService, uiNotificationService } = session.services;
  // The newest context comes first, so the header's undo and redo buttons reach our history.
  const { commandsManager } = session.managers;
  commandsManager.createContext(MODE_CONTEXT);
  for (const name of ['undo', 'redo'])
    commandsManager.registerCommand(MODE_CONTEXT, name, { commandFn: () => session.run(`${name}VesselEdit`) });
  const follow = (): void => {
    if (session.display.colouring === 'difference' && !session.screen.isComparing)
      session.setDisplay({ colouring: 'class' });
    session.point({ joinFrom: undefined, cursor: undefined });
  };
  const subscriptions = [grid.EVENTS.GRID_STATE_CHANGED, grid.EVENTS.ACTIVE_VIEWPORT_ID_CHANGED].map((event) =>
    grid.subscribe(event, follow),
  );
  const lookAgain = (): void => new Set(session.screen.shown).forEach((reading) => void arrive(session, reading));
  subscriptions.push(displaySetService.subscribe(displaySetService.EVENTS.DISPLAY_SETS_ADDED, lookAgain));
  return () => {
    for (const subscription of subscriptions) subscription.unsubscribe();
    commandsManager.clearContext(MODE_CONTEXT);
    Object.assign(session, { isInMode: false, tool: undefined, announcement: '' });
    session.archive.failure = undefined;
    session.readings.releaseFrom(0);
    const titles = session.readings.unsaved().map(({ title }) => title);
    if (titles.length === 0) return;
    const message = t('They stay in this tab until it is closed. Open the study again to save them: {titles}', {
      titles: titles.join('; '),
    });
    uiNotificationService.show({ title: t('Corrections are not saved'), message, type: 'warning', duration: 15_000 });
  };
}
