import { createElement } from 'react';
import type { App } from './app.ts';
import { createArchiveDataSource } from './archive/data-source.ts';
import { commandsOf } from './commands/index.ts';
import { Catalogue } from './files/catalogue.ts';
import { createFilesDataSource } from './files/data-source.ts';
import { ARCHIVE_SOURCE, EXTENSION_ID, FILES_SOURCE } from './ids.ts';
import { enterMode, startApp } from './lifecycle.ts';
import { customizationModules } from './ohif/customizations.ts';
import { hangingProtocol, sopClassHandlers } from './ohif/display-sets.ts';
import { reportRefused } from './ohif/notify.ts';
import './ohif/translate.ts';
import type { Managers } from './ohif/types.ts';
import { Panel } from './panel/Panel.tsx';
import { t } from './translate.ts';
import { RetinaViewport, type ViewportProps } from './viewport/RetinaViewport.tsx';

const catalogue = new Catalogue();
let app: App;
let leaveMode: (() => void) | undefined;

export default {
  id: EXTENSION_ID,
  preRegistration(managers: Managers): void {
    app = startApp(managers, catalogue);
  },
  onModeExit(): void {
    leaveMode?.();
    leaveMode = undefined;
  },
  getCommandsModule: () => ({
    defaultContext: 'VIEWER',
    definitions: { ...commandsOf(app), enterRetinalVessels: () => (leaveMode ??= enterMode(app)) },
  }),
  getCustomizationModule: customizationModules,
  getDataSourcesModule: () => [
    {
      name: FILES_SOURCE,
      type: 'webApi',
      createDataSource: ({ listingUrl }: { listingUrl?: string }) =>
        createFilesDataSource(listingUrl, catalogue, (refused) => reportRefused(app.services, refused)),
    },
    {
      name: ARCHIVE_SOURCE,
      type: 'webApi',
      createDataSource: (configuration: object) => createArchiveDataSource(configuration, app),
    },
  ],
  getHangingProtocolModule: () => [{ name: hangingProtocol.id, protocol: hangingProtocol }],
  getPanelModule: () => [
    {
      name: 'vessels',
      iconName: 'tab-segmentation',
      iconLabel: t('Vessels'),
      label: t('Retinal vessels'),
      component: () => createElement(Panel, { app }),
    },
  ],
  getSopClassHandlerModule: () => sopClassHandlers(app),
  getViewportModule: () => [
    { name: 'retina', component: (props: ViewportProps) => createElement(RetinaViewport, { ...props, app }) },
  ],
};
