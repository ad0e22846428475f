// A reading as JSON. Lists of pixels hold each one's step from the last, which deflates well.
import * as v from 'valibot';
import { VESSEL_CLASSES } from '../image/classes.ts';
import { BACKEND_LABELS, type Backend } from '../inference/models.ts';
import { READING_VERSION, type Reading } from './reading.ts';

/** Whose it is and who saved it stand in DICOM's own attributes, where anonymisers find them. */
export type ReadingDocument = Omit<Reading, 'source' | 'saved'>;

export function writeDocument(reading: Reading): string {
  return JSON.stringify({ ...reading, source: undefined, saved: undefined }, (_, value: unknown) =>
    ArrayBuffer.isView(value)
      ? Array.from(value as Int32Array, (x, i) => x - ((value as Int32Array)[i - 1] ?? 0))
      : value,
  );
}

/** Throws unless the text is a whole reading of a known version. */
export function readDocument(text: string): ReadingDocument {
  return v.parse(DOCUMENT, JSON.parse(text));
}

function summed(steps: number[]): number[] {
  let total = 0;
  return steps.map((step) => (total += step));
}

const [number, text, flag] = [v.number(), v.string(), v.boolean()];
const numbers = <const Key extends string>(...keys: Key[]) => v.entriesFromList(keys, number);
const byClass = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.object(v.entriesFromList(VESSEL_CLASSES, v.optional(schema)));

const INDICES = v.pipe(
  v.array(number),
  v.transform((steps) => Int32Array.from(summed(steps))),
);
const PIXELS = v.pipe(
  v.array(number),
  v.transform((steps) => Uint32Array.from(summed(steps))),
);
const POINT = v.looseObject(numbers('x', 'y'));
const EDIT = byClass(v.object({ set: PIXELS, cleared: PIXELS }));
const RUNS = v.pipe(
  v.object({ ...numbers('width', 'height'), rowStart: INDICES, from: INDICES, to: INDICES }),
  v.check(({ from, to }) => from.every((start, i) => start >= (to[i - 1] ?? 0) && start < to[i])),
);
const LANDMARKS = v.object({
  disc: v.optional(v.object(numbers('x', 'y', 'radius'))),
  fovea: v.optional(POINT),
  ...v.entriesFromList(['discReason', 'foveaReason'], v.optional(text)),
});
const QUALITY = v.object({
  ...v.entriesFromList(['isRetina', 'isGradable', 'isWideField'], flag),
  ...v.entriesFromList(['reasons', 'cautions'], v.array(text)),
  checks: v.array(v.object({ id: text, label: text, ...numbers('value', 'limit'), isUpperLimit: flag, passes: flag })),
  evidence: v.looseObject(
    numbers(
      'fieldWidth',
      'fieldShare',
      'red',
      'green',
      'blue',
      'saturatedShare',
      'clutter',
      'confidence',
      'vesselLength',
    ),
  ),
});
const REPAIR = v.object({
  kind: v.picklist(['bridge', 'class change', 'speck']),
  vesselClass: v.picklist(VESSEL_CLASSES),
  place: POINT,
  line: v.pipe(v.array(POINT), v.nonEmpty()),
  confidence: number,
  edit: EDIT,
});
const DOCUMENT = v.object({
  version: v.literal(READING_VERSION),
  field: v.looseObject({
    ...numbers('width', 'height'),
    left: INDICES,
    right: INDICES,
    crop: v.looseObject(numbers('left', 'top', 'side')),
  }),
  startingMasks: byClass(RUNS),
  provenance: v.object({
    algorithm: text,
    version: text,
    backend: v.optional(v.picklist(Object.keys(BACKEND_LABELS) as Backend[])),
    isRepaired: flag,
    isEdited: flag,
  }),
  proposal: v.optional(
    v.object({ repairs: v.array(REPAIR), doubts: v.array(v.object({ place: POINT, reason: text, weight: number })) }),
  ),
  isRepairOn: flag,
  rejected: v.array(number),
  corrections: v.array(v.object({ edit: EDIT, draws: flag })),
  findings: v.optional(v.object({ landmarks: LANDMARKS, quality: QUALITY })),
  landmarks: v.optional(LANDMARKS),
  leftOut: v.array(POINT),
  micronsPerPixel: v.optional(number),
  measureAnyway: v.optional(flag),
});
