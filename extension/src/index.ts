import { createElement } from 'react';
import { createArchiveDataSource } from './archive/data-source.ts';
import { commandsOf } from './commands/index.ts';
import { Catalogue } from './files/catalogue.ts';
import { createFilesDataSource } from './files/data-source.ts';
import { reportRefused } from './files/drop.ts';
import { ARCHIVE_SOURCE, EXTENSION_ID, FILES_SOURCE } from './ids.ts';
import { enterMode, startSession } from './lifecycle.ts';
import { customizationModules } from './ohif/customizations.ts';
import { hangingProtocol, sopClassHandlers } from './ohif/display-sets.ts';
import './ohif/translate.ts';
import type { Managers } from './ohif/types.ts';
import { Panel } from './panel/Panel.tsx';
import type { Session } from './reading/session.ts';
import { t } from './translate.ts';
import { RetinaViewport, type ViewportProps } from './viewport/RetinaViewport.tsx';

const catalogue = new Catalogue();
let session: Session;
let leaveMode: (() => void) | undefined;

export default {
  id: EXTENSION_ID,
  preRegistration(managers: Managers): void {
    session = startSession(managers, catalogue);
  },
  onModeExit(): void {
    leaveMode?.();
    leaveMode = undefined;
  },
  getCommandsModule: () => ({
    defaultContext: 'VIEWER',
    definitions: { ...commandsOf(session), enterRetinalVessels: () => (leaveMode ??= enterMode(session)) },
  }),
  getCustomizationModule: customizationModules,
  getDataSourcesModule: () => [
    {
      name: FILES_SOURCE,
      type: 'webApi',
      createDataSource: ({ listingUrl }: { listingUrl?: string }) =>
        createFilesDataSource(listingUrl, catalogue, (refused) => reportRefused(session.services, refused)),
    },
    {
      name: ARCHIVE_SOURCE,
      type: 'webApi',
      createDataSource: (configuration: object) => createArchiveDataSource(configuration, session),
    },
  ],
  getHangingProtocolModule: () => [{ name: hangingProtocol.id, protocol: hangingProtocol }],
  getPanelModule: () => [
    {
      name: 'vessels',
      iconName: 'tab-segmentation',
      iconLabel: t('Vessels'),
      label: t('Retinal vessels'),
      component: () => createElement(Panel, { session }),
    },
  ],
  getSopClassHandlerModule: () => sopClassHandlers(session),
  getViewportModule: () => [
    { name: 'retina', component: (props: ViewportProps) => createElement(RetinaViewport, { ...props, session }) },
  ],
};
