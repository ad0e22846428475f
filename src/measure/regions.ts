import { direction } from '../image/geometry.ts';
import type { Point } from '../image/image.ts';
import { outlineOf, zoneAround, type Sector } from '../image/sector.ts';
import { fromSquare, stretchOf, toSquare } from '../image/square-pixels.ts';
import { NO_DISC, NO_FOVEA, type Landmarks } from '../inference/landmarks.ts';
import type { Scale } from './scale.ts';

export const REGION_LABELS = {
  whole: 'Whole picture',
  zone_b: 'Zone B',
  zone_c: 'Zone C',
  superior: 'Superior half',
  inferior: 'Inferior half',
  temporal: 'Temporal half',
  nasal: 'Nasal half',
  superotemporal: 'Superotemporal',
  inferotemporal: 'Inferotemporal',
  superonasal: 'Superonasal',
  inferonasal: 'Inferonasal',
  etdrs: 'ETDRS grid',
  etdrs_centre: 'ETDRS centre',
  etdrs_inner_superior: 'ETDRS inner superior',
  etdrs_inner_inferior: 'ETDRS inner inferior',
  etdrs_inner_temporal: 'ETDRS inner temporal',
  etdrs_inner_nasal: 'ETDRS inner nasal',
  etdrs_outer_superior: 'ETDRS outer superior',
  etdrs_outer_inferior: 'ETDRS outer inferior',
  etdrs_outer_temporal: 'ETDRS outer temporal',
  etdrs_outer_nasal: 'ETDRS outer nasal',
} as const;
export type Region = keyof typeof REGION_LABELS;
export const REGIONS = Object.keys(REGION_LABELS) as Region[];
export const HALVES = ['superior', 'inferior', 'temporal', 'nasal'] as const;

/** Lines to draw, in photograph pixels. Each list is empty when a landmark that it needs is absent. */
export interface Guides {
  disc: Point[][];
  zoneB: Point[][];
  zoneC: Point[][];
  etdrs: Point[][];
}

const ETDRS_MICRONS = { etdrs: [0, 3000], centre: [0, 500], inner: [500, 1500], outer: [1500, 3000] };

/** A region's shape in square pixels, or the reason that it has none. */
export function sectorOf(region: Region, landmarks: Landmarks, scale: Scale): Sector | string {
  if (region === 'whole') return { centre: { x: 0, y: 0 }, inner: 0, outer: Infinity, sides: [] };
  if (!landmarks.disc) return landmarks.discReason ?? NO_DISC;
  const disc = toSquare(landmarks.disc, stretchOf(scale));
  if (region === 'zone_b' || region === 'zone_c') return zoneAround({ ...landmarks.disc, ...disc }, region);
  if (!landmarks.fovea) return landmarks.foveaReason ?? NO_FOVEA;
  const fovea = toSquare(landmarks.fovea, stretchOf(scale));
  const temporal = direction(disc, fovea);
  if (temporal.x === 0 && temporal.y === 0) return 'The fovea is placed on the centre of the disc.';
  const superior = temporal.x >= 0 ? { x: temporal.y, y: -temporal.x } : { x: -temporal.y, y: temporal.x };
  const compass = { super: superior, infer: opposite(superior), temporal, nasal: opposite(temporal) };
  const sides = Object.entries(compass).flatMap(([name, side]) => (region.includes(name) ? [side] : []));
  if (!region.startsWith('etdrs')) return { centre: disc, inner: 0, outer: Infinity, sides };

  const ring = (region.split('_')[1] ?? 'etdrs') as keyof typeof ETDRS_MICRONS;
  const [inner, outer] = ETDRS_MICRONS[ring].map((microns) => microns / (scale.micronsPerPixel ?? NaN));
  return { centre: fovea, inner, outer, sides: sides.flatMap(diagonalsAround) };
}

/** Cheap enough to call on every step of a drag. */
export function guidesOf(landmarks: Landmarks, scale: Scale): Guides {
  const stretch = stretchOf(scale);
  const drawn = (sector: Sector | string): Point[][] =>
    typeof sector === 'string' ? [] : outlineOf(sector, 0).map((line) => line.map((at) => fromSquare(at, stretch)));
  const outline = (region: Region): Point[][] => drawn(sectorOf(region, landmarks, scale));
  const { disc } = landmarks;
  return {
    disc: disc ? drawn({ centre: toSquare(disc, stretch), inner: 0, outer: disc.radius, sides: [] }) : [],
    zoneB: outline('zone_b'),
    zoneC: outline('zone_c'),
    etdrs: REGIONS.filter(isEtdrsSubfield).flatMap(outline),
  };
}

export function isEtdrsSubfield(region: Region): boolean {
  return region.startsWith('etdrs_');
}

function opposite({ x, y }: Point): Point {
  return { x: -x, y: -y };
}

function diagonalsAround({ x, y }: Point): Point[] {
  return [1, -1].map((sense) => ({ x: (x - sense * y) / Math.SQRT2, y: (y + sense * x) / Math.SQRT2 }));
}
