import { classEntries, mapClasses, type VesselMasks } from '../image/classes.ts';
import { applyEdit, type Edit } from '../image/edit.ts';
import type { Point } from '../image/image.ts';
import type { Reading } from './reading.ts';

/**
 * One stroke or click of the reader's. Its edit names every class at each pixel that it touches,
 * so those pixels stay as the reader left them, whichever repairs come or go beneath.
 */
export interface Correction {
  edit: Edit;
  /** Otherwise it only erases and changes classes, and a bridge that it lay on can still be rejected. */
  draws: boolean;
}

/** Changes the masks in place, and returns what really changed. */
export function applyCorrection(masks: VesselMasks, { edit, draws }: Correction): Edit {
  if (draws) return applyEdit(masks, edit);
  const planes = classEntries(masks).map(([, { data }]) => data);
  const isVessel = (pixel: number): boolean => planes.some((data) => data[pixel]);
  return applyEdit(
    masks,
    mapClasses(edit, ({ set, cleared }) => ({ set: set.filter(isVessel), cleared })),
  );
}

/**
 * The reading with one more correction.
 * @param masks The reading's, as the reader sees them.
 * @param continues Adds to the last correction, as a stroke goes on.
 */
export function correct(reading: Reading, masks: VesselMasks, { edit, draws }: Correction, continues = false): Reading {
  const whole = inEveryClass(masks, edit);
  const last = continues ? reading.corrections.at(-1) : undefined;
  const correction = { edit: last ? joined(last.edit, whole) : whole, draws };
  const orphans = bridgesEndingIn(reading, edit);
  return {
    ...reading,
    corrections: [...reading.corrections.slice(0, last && -1), correction],
    rejected: orphans.length > 0 ? [...reading.rejected, ...orphans] : reading.rejected,
  };
}

function inEveryClass(masks: VesselMasks, edit: Edit): Edit {
  const changes = mapClasses(edit, ({ set, cleared }) => ({ set: new Set(set), cleared: new Set(cleared) }));
  const touched = Uint32Array.from(new Set(classEntries(edit).flatMap(([, { set, cleared }]) => [...set, ...cleared])));
  return mapClasses(masks, ({ data }, name) => {
    const { set, cleared } = changes[name] ?? {};
    const isOn = (pixel: number): boolean => set?.has(pixel) || (data[pixel] === 1 && !cleared?.has(pixel));
    return { set: touched.filter(isOn), cleared: touched.filter((pixel) => !isOn(pixel)) };
  });
}

function joined(first: Edit, second: Edit): Edit {
  const both = (a: Uint32Array, b: Uint32Array = new Uint32Array()): Uint32Array => {
    const pixels = new Uint32Array(a.length + b.length);
    pixels.set(a);
    pixels.set(b, a.length);
    return pixels;
  };
  return mapClasses(first, ({ set, cleared }, name) => ({
    set: both(set, second[name]?.set),
    cleared: both(cleared, second[name]?.cleared),
  }));
}

/** With repair off, the reader cannot see the bridges that would lead to a piece that is now gone or swapped. */
function bridgesEndingIn({ proposal, isRepairOn, rejected, field }: Reading, edit: Edit): number[] {
  if (isRepairOn || !proposal) return [];
  const gone = new Set(classEntries(edit).flatMap(([, { cleared }]) => [...cleared]));
  const isGone = ({ x, y }: Point): boolean => gone.has(Math.round(y) * field.width + Math.round(x));
  return proposal.repairs.flatMap(({ kind, line }, i) =>
    kind === 'bridge' && !rejected.includes(i) && (isGone(line[0]) || isGone(line[line.length - 1])) ? [i] : [],
  );
}
