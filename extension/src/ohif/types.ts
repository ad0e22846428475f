// The part of OHIF 3.13's services that we use.
import type * as CornerstoneCore from '@cornerstonejs/core';
import type * as CornerstoneTools from '@cornerstonejs/tools';
import type { Instance } from '../store/instance.ts';

export interface Cornerstone {
  cornerstone: typeof CornerstoneCore;
  cornerstoneTools: typeof CornerstoneTools;
}

export interface DisplaySet {
  displaySetInstanceUID: string;
  SOPClassHandlerId: string;
  StudyInstanceUID: string;
  SeriesDescription?: string;
  SeriesNumber?: number;
  instanceNumber?: number;
  instance: Instance;
  imageIds?: string[];
  images?: { imageId: string }[];
}

export interface DataSource {
  getConfig(): { wadoRoot?: string; qidoRoot?: string } | undefined;
}

interface Publisher {
  EVENTS: Record<string, string>;
  subscribe(event: string, listener: () => void): { unsubscribe(): void };
}

export interface GridState {
  activeViewportId: string;
  viewports: Map<string, { displaySetInstanceUIDs?: string[] }>;
}

export interface Services {
  cornerstoneViewportService: Publisher & {
    getCornerstoneViewport(viewportId: string): CornerstoneCore.Types.IStackViewport | null | undefined;
    destroy(): void;
  };
  customizationService: {
    getCustomization<T>(id: string): T;
    setCustomizations(customizations: object): void;
  };
  displaySetService: Publisher & {
    getActiveDisplaySets(): DisplaySet[];
    getDisplaySetByUID(uid: string): DisplaySet | undefined;
  };
  toolbarService: { register(buttons: object[]): void; updateSection(section: string, buttons: string[]): void };
  toolGroupService: { createToolGroupAndAddTools(id: string, tools: object): void; destroy(): void };
  uiNotificationService: {
    show(notification: {
      title: string;
      message: string;
      type: 'error' | 'warning' | 'success' | 'info';
      duration?: number;
      action?: { label: string; onClick(): void };
    }): void;
  };
  userAuthenticationService: {
    getAuthorizationHeader(): Record<string, string> | undefined;
    handleUnauthenticated(): void;
  };
  viewportGridService: Publisher & { getState(): GridState; setLayout(layout: object): Promise<void> };
}

export interface Managers {
  servicesManager: { services: Services };
  commandsManager: {
    runCommand(name: string, options?: object): unknown;
    createContext(name: string): void;
    clearContext(name: string): void;
    registerCommand(context: string, name: string, definition: object): void;
  };
  extensionManager: {
    getModuleEntry<T>(id: string): T;
    getDataSources(name: string): [DataSource] | undefined;
    getActiveDataSource(): [DataSource];
  };
}
