import type { Connectivity } from '../../../src/graph/connectivity.ts';
import type { Measurements } from '../../../src/measure/measure.ts';
import type { VesselGraph } from '../../../src/graph/vessel-graph.ts';
import {
  classEntries,
  mapClasses,
  type ByClass,
  type VesselClass,
  type VesselMasks,
} from '../../../src/image/classes.ts';
import { findRuns, type Runs } from '../../../src/image/components.ts';
import { lastResultCache } from '../../../src/measure/last-result.ts';
import { applyCorrection, type Correction } from '../../../src/reading/correction.ts';
import { masksOfReading, measureInputOf, type Reading } from '../../../src/reading/reading.ts';
import type { Platform } from './platform.ts';

let lastRevision = 0;
const cachedRuns = lastResultCache<Runs>();

interface Listener {
  changed(): void;
  failed(error: unknown): void;
}

/** A reading's masks, connectivity and measurements, kept up to date. During a stroke it skips to the newest state. */
export class LiveAnalysis {
  reading: Reading;
  masks: VesselMasks;
  /** Changes with the masks. */
  revision = ++lastRevision;
  connectivity?: Connectivity;
  analysedRevision = 0;
  /** With the reading that they are of. */
  measured?: { reading: Reading; values: Measurements };
  private classRevisions: ByClass<number>;
  private running?: Promise<void>;
  private readonly call: Platform['call'];
  private readonly listener: Listener;

  constructor(reading: Reading, call: Platform['call'], listener: Listener) {
    this.reading = reading;
    this.call = call;
    this.listener = listener;
    this.masks = masksOfReading(reading);
    this.classRevisions = mapClasses(this.masks, () => this.revision);
    void this.ready();
  }

  /** Changes with one class's mask, so that the other need not be drawn again. */
  revisionOf(name: VesselClass): number | undefined {
    return this.classRevisions[name];
  }

  get graphs(): ByClass<VesselGraph> {
    return mapClasses(this.connectivity?.classes ?? {}, ({ graph }) => graph);
  }

  /** @param continues The last correction has only grown. */
  show(next: Reading, continues = false): void {
    const added = addedCorrections(this.reading, next, continues);
    this.reading = next;
    if (!next.findings) this.measured = undefined;
    if (added?.length !== 0) this.revision = ++lastRevision;
    if (!added) {
      this.masks = masksOfReading(next);
      this.classRevisions = mapClasses(this.masks, () => this.revision);
    }
    for (const correction of added ?? []) {
      for (const [name, { set, cleared }] of classEntries(applyCorrection(this.masks, correction)))
        if (set.length + cleared.length > 0) this.classRevisions[name] = this.revision;
    }
    void this.ready();
  }

  /** Resolves when all is up to date, or the listener has heard why not. */
  ready(): Promise<void> {
    return (this.running ??= this.catchUp().then(
      () => {
        this.running = undefined;
        return this.isBehind ? this.ready() : undefined;
      },
      (error: unknown) => {
        this.running = undefined;
        this.listener.failed(error);
      },
    ));
  }

  private get isBehind(): boolean {
    return (
      this.analysedRevision !== this.revision ||
      (this.reading.findings !== undefined && this.measured?.reading !== this.reading)
    );
  }

  private async catchUp(): Promise<void> {
    if (!this.isBehind) return;
    const { reading, revision } = this;
    // Runs are quick to send to the worker.
    const runs = mapClasses(this.masks, (mask, name) =>
      cachedRuns(mask, [this.revisionOf(name)], () => findRuns(mask)),
    );
    if (this.analysedRevision !== revision) {
      this.connectivity = await this.call((api) => api.connectivity(runs, reading.field));
      this.analysedRevision = revision;
    } else {
      const values = await this.call((api) => api.measure(runs, measureInputOf(reading)));
      if (this.reading.findings) this.measured = { reading, values };
    }
    this.listener.changed();
  }
}

/** Undefined unless these alone lead from the one's masks to the other's. */
function addedCorrections(from: Reading, to: Reading, continues: boolean): Correction[] | undefined {
  const startsAlike =
    from.startingMasks === to.startingMasks &&
    from.isRepairOn === to.isRepairOn &&
    (!to.isRepairOn || from.rejected === to.rejected);
  if (!startsAlike) return undefined;
  if (from.corrections === to.corrections) return [];
  const kept = continues ? from.corrections.slice(0, -1) : from.corrections;
  return kept.every((correction, i) => correction === to.corrections[i])
    ? to.corrections.slice(kept.length)
    : undefined;
}
