import { formatQuantity } from './format.ts';
import type { Measurements } from './measure.ts';
import type { Measurement, Unit } from './measurement.ts';

export interface Difference {
  first: Measurement;
  second: Measurement;
  /** Physical where both pictures have a scale. */
  unit: Unit;
  values: [number | undefined, number | undefined];
  /** The second less the first. Absent unless both are present. */
  change?: number;
  /** The change, signed and with its unit. */
  text: string;
  /** Why each value is absent or flagged. */
  notes: (string | undefined)[];
  /** Why a change may be no change in the eye. */
  caution?: string;
}

/** Two photographs side by side, such as both eyes or two visits: every measurement that both list. */
export function compareMeasurements(a: Measurements, b: Measurements): Difference[] {
  const seconds = new Map(b.measurements.map((measurement) => [measurement.id, measurement]));
  const areScaled = a.scale.source !== 'none' && b.scale.source !== 'none';
  return a.measurements.flatMap((first) => {
    const second = seconds.get(first.id);
    if (!second) return [];
    const hasPhysical = [first, second].every(
      ({ value, physical }) => value === undefined || physical?.value !== undefined,
    );
    const [from, to] = [first, second].map((one) => (areScaled && hasPhysical && one.physical) || one);
    const change = from.value === undefined || to.value === undefined ? undefined : to.value - from.value;
    const text = (change !== undefined && change > 0 ? '+' : '') + formatQuantity({ value: change, unit: from.unit });
    const caution =
      change === undefined ? undefined : cautionFor(first, from === first, a.scale.source === b.scale.source);
    return [
      {
        first,
        second,
        unit: from.unit,
        values: [from.value, to.value],
        change,
        text,
        notes: [first, second].map(({ reason, flag }) => reason ?? flag),
        caution,
      },
    ];
  });
}

function cautionFor(first: Measurement, isAsMeasured: boolean, isSameSource: boolean): string | undefined {
  if (first.physical && isAsMeasured) return 'In pixels, which compare only for the same camera and size.';
  if (first.physical && !isSameSource) return 'The two scales have different sources.';
  return undefined;
}
