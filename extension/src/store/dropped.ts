import { RESULT_CLASSES, SEGMENTATION_CLASSES } from '../../../src/dicom/sop-classes.ts';
import { requirePhotographClass } from '../../../src/dicom/suitability.ts';
import { messageOf } from '../../../src/errors.ts';
import { sizeOf, type VesselMasks } from '../../../src/image/classes.ts';
import { withoutExtension } from '../../../src/image/formats.ts';
import type { ListedFile, Listing } from '../../../src/pipeline/listing.ts';
import { findSaved, openSaved } from './opening.ts';
import type { Store } from './store.ts';
import { unzipFiles } from './zip.ts';

/** A file that the page was given and did not open. */
export type Refusal = Listing['refused'][number];

export interface DroppedFiles {
  photographs: (ListedFile & { file: File })[];
  /** By SOP Instance UID. They are already among the store's saved files. */
  segNames: Map<string, string>;
  masks: { name: string; masks: VesselMasks }[];
  refused: Refusal[];
}

/** Tells photographs, saved results and masks apart, in zips too. */
export async function sortDropped(store: Store, files: File[]): Promise<DroppedFiles> {
  const { call } = store.platform;
  const sorted: DroppedFiles = { photographs: [], segNames: new Map(), masks: [], refused: [] };
  const sort = async (file: File): Promise<unknown> => {
    if (/\.zip$/i.test(file.name)) return sortAll(await unzipFiles(file));
    const masks = /\.png$/i.test(file.name) && (await call((api) => api.readLabels(file)));
    if (masks) return sorted.masks.push({ name: file.name, masks });
    const listed = await call((api) => api.list(file));
    const { header } = listed;
    const isSeg = SEGMENTATION_CLASSES.includes(header.SOPClassUID);
    if (isSeg) sorted.segNames.set(header.SOPInstanceUID, file.name);
    if (RESULT_CLASSES.includes(header.SOPClassUID)) return store.savedFiles.add(header, { file, isInArchive: false });
    requirePhotographClass(header);
    return sorted.photographs.push({ ...listed, file });
  };
  const sortAll = async (some: File[]): Promise<void> => {
    for (const file of some)
      await sort(file).catch((error) => sorted.refused.push({ name: file.name, reason: messageOf(error) }));
  };
  await sortAll(files);
  return sorted;
}

/** Opens the newest of the dropped SEGs that are of this photograph, and takes those from the list. */
export async function openDroppedSeg(store: Store, id: string, segNames: DroppedFiles['segNames']): Promise<void> {
  if (segNames.size === 0) return;
  await store.busy(id, 'Opening the saved reading', (signal) => findSaved(store, id, signal));
  const { savedSegs, work } = store.get(id);
  const [seg] = savedSegs.filter(({ SOPInstanceUID }) => segNames.delete(SOPInstanceUID));
  const { history, lastSaved } = work ?? {};
  const isOpen =
    lastSaved?.SOPInstanceUID === seg?.SOPInstanceUID &&
    lastSaved?.reading === history?.present &&
    history?.present.saved;
  if (seg && !isOpen) await openSaved(store, id, seg);
}

/** The photograph that a mask came with: the one of its size or, among several, the one that its name begins with. */
export function ownerOf(
  { name, masks }: DroppedFiles['masks'][number],
  photographs: ListedFile[],
): ListedFile | undefined {
  const { width, height } = sizeOf(masks);
  const fitting = photographs.filter(({ header }) => header.Columns === width && header.Rows === height);
  const owners =
    fitting.length > 1 ? fitting.filter((photograph) => name.startsWith(withoutExtension(photograph.name))) : fitting;
  return owners.length === 1 ? owners[0] : undefined;
}
