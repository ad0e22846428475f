import { EXTENSION_ID, MODE_ROUTE, MODULE_IDS, TOOL_GROUP } from '../../../extension/src/ids.ts';
import { checkStudy } from '../../../extension/src/ohif/check-study.ts';
import '../../../extension/src/ohif/translate.ts';
import type { Managers } from '../../../extension/src/ohif/types.ts';
import { t } from '../../../extension/src/translate.ts';
import metadata from '../package.json' with { type: 'json' };
import { setUpTools } from './tools.ts';

const id = metadata.name;
const LAYOUT = '@ohif/extension-default.layoutTemplateModule.viewerLayout';
const STUDY_BROWSER = '@ohif/extension-default.panelModule.seriesList';

const extensionDependencies = {
  '@ohif/extension-default': '^3.13.0',
  '@ohif/extension-cornerstone': '^3.13.0',
  [EXTENSION_ID]: metadata.peerDependencies['ohif-extension-retinal-vessels'],
};

const layout = {
  id: LAYOUT,
  props: {
    leftPanels: [STUDY_BROWSER],
    rightPanels: [MODULE_IDS.panel],
    leftPanelResizable: true,
    rightPanelResizable: true,
    leftPanelInitialExpandedWidth: 170,
    rightPanelInitialExpandedWidth: 380,
    viewports: [{ namespace: MODULE_IDS.viewport, displaySetsToDisplay: [MODULE_IDS.photographs] }],
  },
};

function modeFactory({ modeConfiguration }: { modeConfiguration: object }): object {
  return {
    id,
    routeName: MODE_ROUTE,
    displayName: t('Retinal vessels'),
    isValidMode: ({ modalities }: { modalities: string }) => checkStudy(modalities),
    onModeEnter(managers: Managers) {
      setUpTools(managers, TOOL_GROUP);
      managers.commandsManager.runCommand('enterRetinalVessels');
    },
    onModeExit({ servicesManager: { services } }: Managers) {
      services.toolGroupService.destroy();
      services.cornerstoneViewportService.destroy();
    },
    // OHIF takes the panels out of the object that it is given.
    routes: [{ path: MODE_ROUTE, layoutTemplate: () => structuredClone(layout) }],
    extensions: extensionDependencies,
    hangingProtocol: MODULE_IDS.hangingProtocol,
    sopClassHandlers: [MODULE_IDS.photographs, MODULE_IDS.results],
    ...modeConfiguration,
  };
}

export default { id, modeFactory, extensionDependencies };
