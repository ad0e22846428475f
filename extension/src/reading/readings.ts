import type { Instance } from '../ohif/types.ts';
import { IMAGE_SCHEME, Reading, type ReadingContext } from './reading.ts';

/** The photographs on screen, the next one, and the last one left. */
const MAX_OPEN = 4;

/** Every photograph met so far, of which only the last few hold their pixels. */
export class Readings {
  private readonly context: ReadingContext;
  private readonly uncache: (imageId: string) => void;
  private readonly byImageId = new Map<string, Reading>();
  private readonly storedByUid = new Map<string, Instance>();
  private recent: Reading[] = [];

  constructor(context: ReadingContext, uncache: (imageId: string) => void) {
    this.context = context;
    this.uncache = uncache;
  }

  register(instance: Instance, frame: number): Reading {
    const imageId = `${IMAGE_SCHEME}:${instance.StudyInstanceUID}/${instance.SOPInstanceUID}/${frame}`;
    const reading = this.byImageId.get(imageId) ?? new Reading(imageId, instance, frame, this.context);
    this.byImageId.set(imageId, reading);
    return reading;
  }

  registerStored(instance: Instance): void {
    this.storedByUid.set(instance.SOPInstanceUID, instance);
  }

  get(imageId: string): Reading | undefined {
    return this.byImageId.get(imageId);
  }

  /** The SEGs and reports of a photograph's study. */
  storedNear({ instance }: Reading): Instance[] {
    return [...this.storedByUid.values()].filter(
      ({ StudyInstanceUID }) => StudyInstanceUID === instance.StudyInstanceUID,
    );
  }

  unsaved(): Reading[] {
    return [...this.byImageId.values()].filter((reading) => reading.hasUnsavedWork);
  }

  /** Marks readings as in use, and frees the ones used longest ago. */
  use(...readings: Reading[]): void {
    this.recent = [...new Set([...readings, ...this.recent])];
    this.releaseFrom(MAX_OPEN);
  }

  releaseFrom(count: number): void {
    for (const reading of this.recent.splice(count)) {
      reading.release();
      this.uncache(reading.imageId);
    }
  }
}
