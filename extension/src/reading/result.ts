import type { Connectivity } from '../../../src/graph/connectivity.ts';
import type { VesselGraph } from '../../../src/graph/vessel-graph.ts';
import {
  classEntries,
  copyMasks,
  mapClasses,
  type ByClass,
  type VesselClass,
  type VesselMasks,
} from '../../../src/image/classes.ts';
import { findRuns, type Runs } from '../../../src/image/components.ts';
import { applyEdit, type Edit } from '../../../src/image/edit.ts';
import type { Landmarks } from '../../../src/inference/landmarks.ts';
import type { Provenance } from '../../../src/inference/models.ts';
import type { ReaderChoices } from '../../../src/measure/choices.ts';
import { lastResultCache } from '../../../src/measure/last-result.ts';
import type { Measurements } from '../../../src/measure/measure.ts';
import type { NetworkOutput } from '../worker/inference.ts';

/** Masks as a network or a stored SEG gave them. Never changed. */
export interface Origin {
  masks: VesselMasks;
  provenance: Provenance;
  output?: NetworkOutput;
  /** Where it came from, in words. */
  description: string;
  /** The SEG's UID, if it is one. */
  storedAs?: string;
}

/** All that the reader has decided. The masks follow from it, so undo is a step back to an earlier draft. */
export interface Draft extends ReaderChoices {
  origin: Origin;
  isRepairOn: boolean;
  /** Indices into the origin's repairs. */
  rejected: readonly number[];
  edits: readonly Edit[];
}

let lastRevision = 0;
const rememberRuns = lastResultCache<Runs>();

/** Masks with their history, and what has been worked out from them. */
export class Result {
  private readonly changed: (result: Result) => void;
  masks: VesselMasks;
  /** Changes with the masks. */
  revision = ++lastRevision;
  connectivity?: Connectivity;
  analysedRevision = 0;
  /** With what they were taken from. */
  measured?: { draft: Draft; landmarks: Landmarks; values: Measurements };
  draft: Draft;
  private readonly past: Draft[] = [];
  private future: Draft[] = [];
  private readonly classRevisions: ByClass<number>;

  constructor(origin: Origin, isRepairOn: boolean, changed: (result: Result) => void) {
    this.changed = changed;
    this.draft = { origin, isRepairOn, rejected: [], edits: [], leftOut: [] };
    this.masks = compose(this.draft);
    this.classRevisions = mapClasses(this.masks, () => this.revision);
  }

  /** Changes with one class's mask, so that the other need not be drawn again. */
  revisionOf(name: VesselClass): number | undefined {
    return this.classRevisions[name];
  }

  /** The masks in a form that is quick to send to the worker. */
  get runs(): ByClass<Runs> {
    return mapClasses(this.masks, (mask, name) => rememberRuns(mask, [this.revisionOf(name)], () => findRuns(mask)));
  }

  get graphs(): ByClass<VesselGraph> {
    return mapClasses(this.connectivity?.classes ?? {}, ({ graph }) => graph);
  }

  get isCorrected(): boolean {
    const { edits, rejected, isRepairOn } = this.draft;
    return edits.length > 0 || (isRepairOn && rejected.length > 0);
  }

  get provenance(): Provenance {
    const { origin, isRepairOn } = this.draft;
    return {
      ...origin.provenance,
      isRepaired: origin.output ? isRepairOn : origin.provenance.isRepaired,
      isEdited: origin.provenance.isEdited || this.isCorrected,
    };
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** @param continues Folds the change into the last step, as one stroke or one drag. */
  change(change: Partial<Draft>, continues = false): void {
    if (!continues) this.past.push(this.draft);
    this.future = [];
    this.moveTo({ ...this.draft, ...change });
  }

  edit(edit: Edit, continues = false): void {
    this.change({ edits: [...this.draft.edits, edit] }, continues);
  }

  undo(): void {
    this.step(this.past, this.future);
  }

  redo(): void {
    this.step(this.future, this.past);
  }

  private step(from: Draft[], to: Draft[]): void {
    const draft = from.pop();
    if (!draft) return;
    to.push(this.draft);
    this.moveTo(draft);
  }

  private moveTo(next: Draft): void {
    const previous = this.draft;
    this.draft = next;
    if (!haveSameMasks(previous, next)) {
      const onlyAdds = haveSameStart(previous, next) && previous.edits.every((edit, i) => edit === next.edits[i]);
      this.revision = ++lastRevision;
      if (!onlyAdds) this.masks = compose(next);
      const changes = onlyAdds
        ? next.edits.slice(previous.edits.length).map((edit) => applyEdit(this.masks, edit))
        : [this.masks];
      for (const change of changes)
        Object.assign(
          this.classRevisions,
          mapClasses<unknown, number>(change, () => this.revision),
        );
    }
    this.changed(this);
  }
}

function haveSameStart(a: Draft, b: Draft): boolean {
  return a.origin === b.origin && a.isRepairOn === b.isRepairOn && a.rejected === b.rejected;
}

export function haveSameMasks(a: Draft, b: Draft): boolean {
  return haveSameStart(a, b) && a.edits === b.edits;
}

function compose({ origin, isRepairOn, rejected, edits }: Draft): VesselMasks {
  const { output } = origin;
  const spare = isRepairOn && rejected.length === 0 ? output?.spare : undefined;
  if (output && spare) output.spare = undefined;
  const masks = spare ?? copyMasks(origin.masks);
  const repairs = isRepairOn && !spare ? (output?.repairs ?? []) : [];
  for (const [i, { edit }] of repairs.entries()) if (!rejected.includes(i)) applyEdit(masks, edit);
  for (const edit of edits) applyEdit(masks, edit);
  return masks;
}

/** All but each class's largest component, longest first. */
export function fragmentsOf({ connectivity }: Result) {
  return classEntries(connectivity?.classes ?? {})
    .flatMap(([name, { componentLengths }]) =>
      componentLengths.map((length, component) => ({ name, component, length })).slice(1),
    )
    .sort((a, b) => b.length - a.length);
}
