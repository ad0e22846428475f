import { findRuns, paintRuns } from './components.ts';
import type { Mask, Size } from './image.ts';

/** `vessel` is a vessel of unknown class: all that a red-free photograph can show. */
export const VESSEL_CLASSES = ['artery', 'vein', 'vessel'] as const;
export type VesselClass = (typeof VESSEL_CLASSES)[number];

export type ByClass<T> = Partial<Record<VesselClass, T>>;

/** Artery and vein, with a crossing in both; or, for a red-free photograph, `vessel` alone. */
export type VesselMasks = ByClass<Mask>;

export function classEntries<T>(values: ByClass<T>): [VesselClass, T][] {
  return VESSEL_CLASSES.flatMap<[VesselClass, T]>((name) => {
    const value = values[name];
    return value === undefined ? [] : [[name, value]];
  });
}

export function mapClasses<T, U>(values: ByClass<T>, map: (value: T, name: VesselClass) => U): ByClass<U> {
  return Object.fromEntries(classEntries(values).map(([name, value]) => [name, map(value, name)]));
}

export function sizeOf(masks: VesselMasks): Size {
  const [[, { width, height }]] = classEntries(masks);
  return { width, height };
}

export function copyMasks(masks: VesselMasks): VesselMasks {
  return mapClasses(masks, (mask) => ({ ...mask, data: mask.data.slice() }));
}

/** All vessels, whatever their class. */
export function unionOf(masks: VesselMasks): Mask {
  const [first, ...others] = classEntries(masks).map(([, mask]) => mask);
  const union = { ...first, data: first.data.slice() };
  for (const mask of others) paintRuns(union, findRuns(mask));
  return union;
}

export type Rgb = readonly [number, number, number];

export const CLASS_COLOURS: Record<VesselClass, Rgb> = {
  artery: [200, 0, 20],
  vein: [20, 90, 255],
  vessel: [60, 230, 160],
};
