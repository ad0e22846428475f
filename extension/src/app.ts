import { Archive } from './archive/archive.ts';
import { Connection } from './archive/connection.ts';
import { commandsOf } from './commands/index.ts';
import type { Catalogue } from './files/catalogue.ts';
import type { Cornerstone, Managers, Services } from './ohif/types.ts';
import { Store } from './store/store.ts';
import { t } from './translate.ts';
import { PhotographGrid } from './viewport/grid.ts';
import { WorkerClient } from './worker/client.ts';
import { Engine } from './worker/engine.ts';

type Commands = ReturnType<typeof commandsOf>;
export type CommandName = keyof Commands;
export type CommandOptions<Name extends CommandName> = Parameters<Commands[Name]>[0];

/** The store, joined to OHIF and the browser. */
export class App {
  readonly managers: Managers;
  readonly services: Services;
  readonly libraries: Cornerstone;
  readonly catalogue: Catalogue;
  readonly worker = new WorkerClient();
  readonly archive: Archive;
  readonly engine: Engine;
  readonly store: Store;
  readonly screen: PhotographGrid;
  /** What came with a dropped photograph, to be done once it is open. By SOP Instance UID. */
  readonly whenOpen = new Map<string, (id: string) => Promise<void>>();
  isInMode = false;

  constructor(managers: Managers, libraries: Cornerstone, catalogue: Catalogue) {
    this.managers = managers;
    this.services = managers.servicesManager.services;
    this.libraries = libraries;
    this.catalogue = catalogue;
    this.archive = new Archive(managers, catalogue, this.connect());
    this.engine = new Engine(
      () => ({
        backend: this.setting('retinalVessels.backend'),
        gpuTimeout: this.setting('retinalVessels.gpuTimeout'),
      }),
      () => this.store.changed(),
    );
    const { cache } = libraries.cornerstone;
    this.store = new Store({
      call: (use) => this.worker.call(use),
      engine: this.engine,
      retrieve: (instance, signal) => this.archive.retrieve(instance, signal),
      archive: () => (this.archive.canStore ? this.archive : undefined),
      isRepairOn: () => this.setting('retinalVessels.repair'),
      confirm: (question) => window.confirm(question),
      download,
      freed: (id) => cache.getImageLoadObject(id) && cache.removeImageLoadObject(id, { force: true }),
    });
    this.screen = new PhotographGrid(this.services, this.store, catalogue);
  }

  setting<T>(id: string): T {
    return this.services.customizationService.getCustomization<T>(id);
  }

  /** Through OHIF, where a site may have replaced the command. */
  run<Name extends CommandName>(name: Name, options?: CommandOptions<Name>): void {
    this.managers.commandsManager.runCommand(name, options ?? {});
  }

  private connect(): Connection {
    const { userAuthenticationService: authentication } = this.services;
    return new Connection({
      authorization: () => authentication.getAuthorizationHeader() ?? {},
      timeout: () => this.setting('retinalVessels.archiveTimeout'),
      signIn: () => {
        // OHIF signs in by leaving the page.
        if (this.store.atRisk.length > 0) return t('That leaves this page, so export your corrections first.');
        authentication.handleUnauthenticated();
      },
    });
  }
}

function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // No closure: once minified, it would hold the photograph and its masks for that minute.
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
