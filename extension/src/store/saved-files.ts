import type { Instance } from './instance.ts';

interface SavedFile {
  instance: Instance;
  /** Present for one that was dropped on the page or written by it. */
  file?: File;
  isInArchive: boolean;
  /** The photographs that it has been held against. */
  examinedFor: Set<string>;
}

/** Every SEG and report that has been heard of, whichever photograph it turns out to be of. */
export class SavedFiles {
  private readonly byUid = new Map<string, SavedFile>();

  add(instance: Instance, where: { file?: File; isInArchive: boolean }): void {
    const known = this.byUid.get(instance.SOPInstanceUID);
    const isInArchive = where.isInArchive || (known?.isInArchive ?? false);
    this.byUid.set(instance.SOPInstanceUID, { instance, examinedFor: new Set(), ...known, ...where, isInArchive });
  }

  get(SOPInstanceUID: string): SavedFile | undefined {
    return this.byUid.get(SOPInstanceUID);
  }

  ofStudy({ StudyInstanceUID }: Instance): SavedFile[] {
    return [...this.byUid.values()].filter(({ instance }) => instance.StudyInstanceUID === StudyInstanceUID);
  }
}
