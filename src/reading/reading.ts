import { mapClasses, type ByClass, type VesselMasks } from '../image/classes.ts';
import { paintRuns, type Runs } from '../image/components.ts';
import { applyEdit } from '../image/edit.ts';
import type { FieldOfView } from '../image/field-of-view.ts';
import { emptyMask } from '../image/image.ts';
import type { Source } from '../image/photograph.ts';
import type { Landmarks } from '../inference/landmarks.ts';
import type { Provenance } from '../inference/models.ts';
import type { MeasureInput } from '../measure/measure.ts';
import type { Quality } from '../quality/quality.ts';
import type { Proposal, Repair } from '../repair/proposal.ts';
import { hasChoices, type ReaderChoices } from './choices.ts';
import { applyCorrection, type Correction } from './correction.ts';

export const READING_VERSION = 1;

/** What the networks make of the photograph itself. No repair or correction changes it. */
export interface Findings {
  landmarks: Landmarks;
  quality: Quality;
}

export interface Saved {
  by?: string;
  /** In milliseconds since 1970. */
  at?: number;
  /** The SEG. */
  SOPInstanceUID?: string;
}

/** All there is to one reading of one photograph, as plain data. It is never changed in place. */
export interface Reading extends ReaderChoices {
  version: typeof READING_VERSION;
  source: Source;
  field: FieldOfView;
  /** The masks that it began with: a network's plain ones, or those of a SEG that holds no reading. */
  startingMasks: ByClass<Runs>;
  /** Of those masks. */
  provenance: Provenance;
  /** Absent where repair was not run. */
  proposal?: Proposal;
  isRepairOn: boolean;
  /** Indices into the proposal's repairs. */
  rejected: readonly number[];
  corrections: readonly Correction[];
  /** Absent until the networks have seen the photograph, and nothing is measured without it. */
  findings?: Findings;
  /** The save that it was opened from, or is being written as. */
  saved?: Saved;
}

type Start = Pick<Reading, 'source' | 'field' | 'startingMasks' | 'provenance'> & Partial<Reading>;

export function newReading({ source: { header, frame, isDicom }, ...start }: Start): Reading {
  const untouched = { isRepairOn: start.proposal !== undefined, rejected: [], corrections: [], leftOut: [] };
  return { version: READING_VERSION, source: { header, frame, isDicom }, ...untouched, ...start };
}

export function appliedRepairs({ proposal, isRepairOn, rejected }: Reading): Repair[] {
  return (isRepairOn && proposal?.repairs.filter((_, i) => !rejected.includes(i))) || [];
}

/** The masks as the reader has them. Corrections come last, so they outrank repair. */
export function masksOfReading(reading: Reading): VesselMasks {
  const masks = mapClasses(reading.startingMasks, (runs) => {
    const mask = emptyMask(runs);
    paintRuns(mask, runs);
    return mask;
  });
  for (const { edit } of appliedRepairs(reading)) applyEdit(masks, edit);
  for (const correction of reading.corrections) applyCorrection(masks, correction);
  return masks;
}

/** How those masks came about. */
export function provenanceOfReading({ provenance, proposal, isRepairOn, rejected, corrections }: Reading): Provenance {
  return {
    ...provenance,
    isRepaired: proposal ? isRepairOn : provenance.isRepaired,
    isEdited: provenance.isEdited || corrections.length > 0 || (isRepairOn && rejected.length > 0),
  };
}

export function hasReadersWork(reading: Reading): boolean {
  return reading.corrections.length > 0 || reading.rejected.length > 0 || hasChoices(reading);
}

export function landmarksOf({ landmarks, findings }: Reading): Landmarks {
  return landmarks ?? findings?.landmarks ?? {};
}

/** All that `measureVessels` needs but the masks. */
export function measureInputOf(reading: Reading): Omit<MeasureInput, 'masks'> {
  const { field, source, findings, micronsPerPixel, measureAnyway, leftOut } = reading;
  return {
    ...{ field, micronsPerPixel, measureAnyway },
    landmarks: landmarksOf(reading),
    areLandmarksMoved: reading.landmarks !== undefined,
    quality: findings?.quality,
    pixelSpacing: source.header.PixelSpacing,
    taggedSide: source.header.ImageLaterality,
    leftOut,
  };
}
