import type { VesselClass } from '../image/classes.ts';
import type { Point } from '../image/image.ts';
import type { Region } from './regions.ts';

export type Unit = 'px' | 'px²' | '/px' | '/px²' | 'µm' | 'mm' | 'mm²' | '/mm' | '/mm²' | '°' | '%' | 'count' | 'ratio';

export interface EvidenceLine {
  points: Point[];
  /** The vessel's width in pixels. Absent for a construction line, such as the side of an angle. */
  width?: number;
  label?: string;
}

/** What a value was taken from, to draw over the photograph, in its pixels. */
export interface Evidence {
  lines: EvidenceLine[];
  points: (Point & { label?: string })[];
  /** The edges of the region. */
  outlines: Point[][];
}

export interface Quantity {
  /** Stable, and also the value's CSV column. */
  id: string;
  unit: Unit;
  value?: number;
}

export interface Measurement extends Quantity {
  /** Names the class but not the region. */
  label: string;
  explanation: string;
  /** Absent for AVR and the landmarks. `vessel` stands for all vessels together. */
  vesselClass?: VesselClass;
  region: Region;
  /** One of the dozen to show first. */
  isHeadline: boolean;
  /** Why `value` is absent. */
  reason?: string;
  /** A caution about a value that is present. */
  flag?: string;
  /** For a value in pixels, the same in physical units. Its own value is absent when there is no scale. */
  physical?: Quantity;
  evidence: Evidence;
}

/** A stretch of vessel between two junctions or ends, for hovering and for leaving out. */
export interface MeasuredVessel {
  vesselClass: VesselClass;
  points: Point[];
  /** In pixels. */
  length: number;
  /** In pixels. Absent, like the tortuosity, where the stretch is too short. */
  width?: number;
  /** Arc over chord. */
  tortuosity?: number;
  isLeftOut: boolean;
}

/** A value with its evidence, or the reason that there is none. */
export type Outcome = { value: number; flag?: string; evidence?: Partial<Evidence> } | string;

interface Dimension {
  suffix: string;
  unit: Unit;
  physical?: { suffix: string; unit: Unit; factor(micronsPerPixel: number): number };
}

const inMillimetres = (suffix: string, unit: Unit, power: number): Dimension['physical'] => ({
  suffix,
  unit,
  factor: (microns) => (microns / 1000) ** power,
});

const DIMENSIONS = {
  width: { suffix: '_px', unit: 'px', physical: { suffix: '_um', unit: 'µm', factor: (microns) => microns } },
  length: { suffix: '_px', unit: 'px', physical: inMillimetres('_mm', 'mm', 1) },
  area: { suffix: '_px2', unit: 'px²', physical: inMillimetres('_mm2', 'mm²', 2) },
  perLength: { suffix: '_per_px', unit: '/px', physical: inMillimetres('_per_mm', '/mm', -1) },
  perArea: { suffix: '_per_px2', unit: '/px²', physical: inMillimetres('_per_mm2', '/mm²', -2) },
  microns: { suffix: '_um', unit: 'µm' },
  angle: { suffix: '_deg', unit: '°' },
  percent: { suffix: '_percent', unit: '%' },
  count: { suffix: '', unit: 'count' },
  ratio: { suffix: '', unit: 'ratio' },
} satisfies Record<string, Dimension>;

/** What is measured. With a region and its unit's suffix, the name makes the id. */
export interface Definition extends Pick<Measurement, 'label' | 'explanation' | 'vesselClass'> {
  name: string;
  dimension: keyof typeof DIMENSIONS;
  region?: Region;
  /** The region that the id leaves unsaid, and where a headline is one. Default: the whole picture. */
  usualRegion?: Region;
  isHeadline?: boolean;
}

export function measurementOf(definition: Definition, outcome: Outcome, micronsPerPixel?: number): Measurement {
  const { name, label, explanation, vesselClass, usualRegion = 'whole', region = usualRegion } = definition;
  const { suffix, unit, physical }: Dimension = DIMENSIONS[definition.dimension];
  const stem = region === usualRegion ? name : `${name}_${region}`;
  const { value, flag, evidence } = typeof outcome === 'string' ? ({} as Partial<Exclude<Outcome, string>>) : outcome;
  return {
    id: stem + suffix,
    ...{ label, explanation, vesselClass, region, unit, value, flag },
    isHeadline: region === usualRegion && definition.isHeadline === true,
    reason: typeof outcome === 'string' ? outcome : undefined,
    physical: physical && {
      id: stem + physical.suffix,
      unit: physical.unit,
      value: value !== undefined && micronsPerPixel ? value * physical.factor(micronsPerPixel) : undefined,
    },
    evidence: { lines: [], points: [], outlines: [], ...evidence },
  };
}

/** Each sentence once. */
export function joinFlags(...flags: (string | undefined)[]): string | undefined {
  return [...new Set(flags.flatMap((flag) => flag?.split(/(?<=\.) /) ?? []))].join(' ') || undefined;
}
