import { classEntries, mapClasses, type ByClass, type VesselMasks } from './classes.ts';
import type { FieldOfView } from './field-of-view.ts';

/** Pixels, as y * width + x, that a change turns on and off in one class. */
export interface PixelChange {
  set: Uint32Array;
  cleared: Uint32Array;
}

/** A change to the masks: a brush stroke, a correction or a repair. */
export type Edit = ByClass<PixelChange>;

/** Changes the masks in place. Returns the pixels that really changed, so that the inverse restores them exactly. */
export function applyEdit(masks: VesselMasks, edit: Edit): Edit {
  return mapClasses(edit, ({ set, cleared }, name) => {
    const data = masks[name]?.data;
    if (!data) throw new Error(`There is no ${name} mask to edit.`);
    return { cleared: write(data, cleared, 0), set: write(data, set, 1) };
  });
}

function write(data: Uint8Array, pixels: Uint32Array, value: number): Uint32Array {
  const changed = new Uint32Array(pixels.length);
  let count = 0;
  for (let i = 0; i < pixels.length; i++) {
    if (data[pixels[i]] !== value) changed[count++] = pixels[i];
    data[pixels[i]] = value;
  }
  return changed.subarray(0, count);
}

export function invertEdit(edit: Edit): Edit {
  return mapClasses(edit, ({ set, cleared }) => ({ set: cleared, cleared: set }));
}

export function isEmptyEdit(edit: Edit): boolean {
  return classEntries(edit).every(([, { set, cleared }]) => set.length + cleared.length === 0);
}

/** The edit without the pixels that it would set outside the field of view. */
export function clipEdit(edit: Edit, { width, left, right }: FieldOfView): Edit {
  const isInside = (pixel: number): boolean => {
    const y = Math.floor(pixel / width);
    return pixel % width >= left[y] && pixel % width < right[y];
  };
  return mapClasses(edit, ({ set, cleared }) => ({ set: set.filter(isInside), cleared }));
}
