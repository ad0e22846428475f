import type { VesselClass } from './classes.ts';
import type { Edit, PixelChange } from './edit.ts';

export function setting(pixels: Uint32Array): PixelChange {
  return { set: pixels, cleared: new Uint32Array() };
}

export function clearing(pixels: Uint32Array): PixelChange {
  return { set: new Uint32Array(), cleared: pixels };
}

export function otherClass(name: VesselClass): VesselClass {
  return name === 'artery' ? 'vein' : 'artery';
}

/** Takes pixels out of one class and puts them, or others, into the other. */
export function moving(from: VesselClass, cleared: Uint32Array, set = cleared): Edit {
  return { [from]: clearing(cleared), [otherClass(from)]: setting(set) };
}
