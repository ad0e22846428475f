import type { Enums } from '@cornerstonejs/tools';
import type { Managers } from '../../../extension/src/ohif/types.ts';
import { t } from '../../../extension/src/translate.ts';

interface ToolUtilities {
  exports: { Enums: typeof Enums };
}

/** Cornerstone's tools move the picture. Corrections are the extension's own. */
export function setUpTools({ servicesManager, extensionManager }: Managers, toolGroupId: string): void {
  const { toolGroupService, toolbarService } = servicesManager.services;
  const { MouseBindings: mouse } = extensionManager.getModuleEntry<ToolUtilities>(
    '@ohif/extension-cornerstone.utilityModule.tools',
  ).exports.Enums;
  toolGroupService.createToolGroupAndAddTools(toolGroupId, {
    active: [
      { toolName: 'Pan', bindings: [{ mouseButton: mouse.Primary }, { mouseButton: mouse.Auxiliary }] },
      {
        toolName: 'Zoom',
        bindings: [{ mouseButton: mouse.Secondary }, { mouseButton: mouse.Wheel }, { numTouchPoints: 2 }],
      },
    ],
    passive: [{ toolName: 'WindowLevel' }],
  });

  const button = (id: string, icon: string, label: string, commands: unknown, evaluate = 'evaluate.action') => ({
    id,
    uiType: 'ohif.toolButton',
    props: { icon, label: t(label), tooltip: t(label), commands, evaluate },
  });
  const activate = { commandName: 'setToolActiveToolbar', commandOptions: { toolGroupIds: [toolGroupId] } };
  const buttons = [
    button('Pan', 'tool-move', 'Pan', activate, 'evaluate.cornerstoneTool'),
    button('Zoom', 'tool-zoom', 'Zoom', activate, 'evaluate.cornerstoneTool'),
    button('WindowLevel', 'tool-window-level', 'Brightness and contrast', activate, 'evaluate.cornerstoneTool'),
    button('RotateRight', 'tool-rotate-right', 'Rotate right', 'rotateViewportCW'),
    button('FlipHorizontal', 'tool-flip-horizontal', 'Flip horizontally', 'flipViewportHorizontal'),
    button('Reset', 'tool-reset', 'Reset view', 'resetViewport'),
  ];
  toolbarService.register(buttons);
  toolbarService.updateSection(
    'primary',
    buttons.map(({ id }) => id),
  );
}
