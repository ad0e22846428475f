// A reading as DICOM. Its SEG shows any program the masks, and holds the whole reading in a private attribute.
import { deflateSync, strFromU8, strToU8 } from 'fflate';
import { mapClasses, VESSEL_CLASSES, type ByClass } from '../image/classes.ts';
import { findRuns, type Runs } from '../image/components.ts';
import type { FieldOfView } from '../image/field-of-view.ts';
import type { Source } from '../image/photograph.ts';
import type { Measurements } from '../measure/measure.ts';
import { choicesOf, hasChoices, type ReaderChoices } from '../reading/choices.ts';
import { readDocument, writeDocument, type ReadingDocument } from '../reading/document.ts';
import { masksOfReading, newReading, provenanceOfReading, type Reading } from '../reading/reading.ts';
import { inflate, readDataset, type Dataset, type PrivateAttribute } from './dataset.ts';
import { readSeg } from './read-seg.ts';
import { segAttributes } from './write-seg.ts';
import { writeSr, type SegReference } from './write-sr.ts';
import { writeDicom, type DicomFile } from './write.ts';

const READING_ATTRIBUTE: PrivateAttribute = { group: '0063', creator: 'TFFM-VESSELS READING', element: '01' };

/** @param masks The reading's, where the caller has them already. */
export function writeReadingSeg(reading: Reading, masks = masksOfReading(reading)): DicomFile {
  const document = deflateSync(strToU8(writeDocument(reading)), { level: 3 });
  const attributes = segAttributes(masks, reading.source, provenanceOfReading(reading), reading.saved);
  return writeDicom(attributes, [READING_ATTRIBUTE, document]);
}

export function writeReadingSr(reading: Reading, measurements: Measurements, seg: SegReference): DicomFile {
  const choices = hasChoices(reading) ? choicesOf(reading) : undefined;
  return writeSr(measurements, reading.source, seg, provenanceOfReading(reading), choices);
}

/**
 * The reading that a SEG holds or, from any other SEG, a new one that starts with its masks.
 * Undefined if it is not of this photograph.
 * @param choices From the SEG's report, for a SEG that holds none.
 */
export async function readReading(
  bytes: Uint8Array,
  source: Source,
  field: FieldOfView,
  choices?: ReaderChoices,
): Promise<Reading | undefined> {
  const seg = await readSeg(bytes, source);
  if (!seg) return undefined;
  const { masks, provenance, creator, createdAt, SOPInstanceUID } = seg;
  const saved = { by: creator, at: createdAt, SOPInstanceUID };
  const startingMasks = mapClasses(masks, findRuns);
  const document = documentIn(readDataset(bytes), source, startingMasks);
  return newReading({ ...(document ?? { field, startingMasks, provenance, ...choices }), source, saved });
}

/** Another program may have changed the pixels and kept our attribute, so it counts only if it gives those pixels. */
function documentIn(dataset: Dataset, source: Source, shown: ByClass<Runs>): ReadingDocument | undefined {
  const bytes = dataset.privateBytes(READING_ATTRIBUTE);
  if (!bytes) return undefined;
  try {
    const document = readDocument(strFromU8(inflate(bytes)));
    const { Columns, Rows } = source.header;
    const sizes = [document.field, ...Object.values(document.startingMasks)];
    if (sizes.some(({ width, height }) => width !== Columns || height !== Rows)) return undefined;
    const given = mapClasses(masksOfReading({ ...document, source }), findRuns);
    const outline = (runs?: Runs): string => `${runs?.from} ${runs?.to}`;
    return VESSEL_CLASSES.every((name) => outline(given[name]) === outline(shown[name])) ? document : undefined;
  } catch {
    // It is damaged, or a later release's. The masks themselves still open.
    return undefined;
  }
}
