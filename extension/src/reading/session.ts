import { messageOf } from '../../../src/errors.ts';
import type { VesselClass } from '../../../src/image/classes.ts';
import { Archive } from '../archive/archive.ts';
import { Connection } from '../archive/connection.ts';
import type { Catalogue } from '../files/catalogue.ts';
import type { Cornerstone, Managers, Services } from '../ohif/types.ts';
import { t } from '../translate.ts';
import { Screen } from '../viewport/screen.ts';
import { WorkerClient } from '../worker/client.ts';
import { Engine } from '../worker/engine.ts';
import { Cancelled } from '../worker/errors.ts';
import { Analyser } from './analyser.ts';
import type { Activity, Reading } from './reading.ts';
import { Readings } from './readings.ts';
import { Result, type Origin } from './result.ts';
import { defaultDisplay, type Display, type Pointing, type Tool } from './view.ts';

/** The extension's state. Commands change it; the panel and the viewports draw it. */
export class Session {
  readonly managers: Managers;
  readonly libraries: Cornerstone;
  readonly catalogue: Catalogue;
  readonly services: Services;
  readonly archive: Archive;
  readonly worker = new WorkerClient();
  readonly engine: Engine;
  readonly readings: Readings;
  readonly screen: Screen;
  readonly analyser: Analyser;

  isInMode = false;
  display = defaultDisplay();
  pointing: Pointing = {};
  tool?: Tool;
  brush: { name: VesselClass; radius: number } = { name: 'artery', radius: 4 };
  /** The last thing done, for the panel and for screen readers. */
  announcement = '';

  version = 0;
  private readonly listeners = new Set<() => void>();

  constructor(managers: Managers, libraries: Cornerstone, catalogue: Catalogue) {
    this.managers = managers;
    this.libraries = libraries;
    this.catalogue = catalogue;
    this.services = managers.servicesManager.services;
    const { userAuthenticationService: authentication } = this.services;
    const connection = new Connection({
      authorization: () => authentication.getAuthorizationHeader() ?? {},
      timeout: () => this.setting('retinalVessels.archiveTimeout'),
      signIn: () => {
        // OHIF signs in by leaving the page.
        if (this.readings.unsaved().length > 0) return t('That leaves this page, so export your corrections first.');
        authentication.handleUnauthenticated();
      },
    });
    this.archive = new Archive(managers, catalogue, connection);
    this.engine = new Engine(
      () => ({
        backend: this.setting('retinalVessels.backend'),
        gpuTimeout: this.setting('retinalVessels.gpuTimeout'),
      }),
      this.changed,
    );
    const { cache } = libraries.cornerstone;
    this.readings = new Readings(
      { retrieve: (instance) => this.archive.retrieve(instance), worker: this.worker, changed: this.changed },
      (imageId) => cache.getImageLoadObject(imageId) && cache.removeImageLoadObject(imageId, { force: true }),
    );
    this.screen = new Screen(this.services, this.readings);
    this.analyser = new Analyser(this.worker, this.changed);
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly changed = (): void => {
    this.version++;
    for (const listener of this.listeners) listener();
  };

  setting<T>(id: string): T {
    return this.services.customizationService.getCustomization<T>(id);
  }

  run(command: string, options: object = {}): void {
    this.managers.commandsManager.runCommand(command, options);
  }

  setDisplay(change: Partial<Display>): void {
    this.display = { ...this.display, ...change };
    this.changed();
  }

  point(change: Pointing): void {
    this.pointing = { ...this.pointing, ...change };
    this.changed();
  }

  announce(text: string): void {
    this.announcement = text;
    this.changed();
  }

  newResult(reading: Reading, origin: Origin, isRepairOn: boolean): Result {
    const follow = (result: Result): void => {
      void this.attempt(reading, () => this.analyser.follow(reading, result));
      this.changed();
    };
    const result = new Result(origin, isRepairOn, follow);
    follow(result);
    return result;
  }

  /** Does something that the reader waits for, unless the photograph is already busy. */
  async busy(reading: Reading, activity: Activity, work: () => Promise<void>): Promise<void> {
    if (reading.activity) return;
    Object.assign(reading, { activity, error: undefined });
    this.changed();
    await this.attempt(reading, work);
    reading.activity = undefined;
    this.changed();
  }

  /** A failure is shown in the photograph's panel. */
  async attempt(reading: Reading, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Cancelled)) reading.error = messageOf(error);
      this.changed();
    }
  }
}
