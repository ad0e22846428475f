import type { Measurement, Quantity, Unit } from './measurement.ts';
import { REGION_LABELS } from './regions.ts';
import type { Scale } from './scale.ts';

const DECIMALS: Partial<Record<Unit, number>> = {
  px: 2,
  'px²': 0,
  µm: 1,
  mm: 2,
  'mm²': 2,
  '°': 1,
  '%': 2,
  count: 0,
  ratio: 3,
};
const SYMBOLS: Partial<Record<Unit, string>> = { '°': '°', '%': '%', count: '', ratio: '' };

export function formatQuantity({ value, unit }: Omit<Quantity, 'id'>): string {
  if (value === undefined) return '–';
  const decimals = unit === 'px' && Math.abs(value) >= 100 ? 0 : DECIMALS[unit];
  return (decimals === undefined ? value.toPrecision(3) : value.toFixed(decimals)) + (SYMBOLS[unit] ?? ` ${unit}`);
}

/** In physical units where there is a scale, else as measured. */
export function shownQuantity(measurement: Measurement): Quantity {
  return measurement.physical?.value === undefined ? measurement : measurement.physical;
}

export function formatValue(measurement: Measurement): string {
  return formatQuantity(shownQuantity(measurement));
}

export function formatWidth(pixels: number, { micronsPerPixel }: Scale): string {
  return formatQuantity(
    micronsPerPixel ? { value: pixels * micronsPerPixel, unit: 'µm' } : { value: pixels, unit: 'px' },
  );
}

/** The label with its region. */
export function titleOf({ label, region }: Measurement): string {
  return region === 'whole' ? label : `${label} (${REGION_LABELS[region]})`;
}
