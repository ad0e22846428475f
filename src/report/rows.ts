import type { ConnectivityMetrics } from '../graph/connectivity.ts';
import { classEntries, type ByClass } from '../image/classes.ts';
import type { Provenance } from '../inference/models.ts';
import { titleOf } from '../measure/format.ts';
import type { Measurements } from '../measure/measure.ts';
import type { Quantity } from '../measure/measurement.ts';
import { PRODUCT, RESEARCH_NOTICE } from '../product.ts';

export type Row = Record<string, string | number | boolean | undefined>;

/** Seven significant digits: more than any measurement has, and few enough for a DICOM decimal string. */
export function rounded(value: number): number {
  return Number(value.toPrecision(7));
}

/** Every quantity by its id: each measurement, followed by its physical form. */
export function quantitiesOf({ measurements }: Measurements): Quantity[] {
  return measurements.flatMap(({ id, unit, value, physical }) =>
    [{ id, unit, value }, ...(physical ? [physical] : [])].map((quantity) => ({
      ...quantity,
      value: quantity.value === undefined ? undefined : rounded(quantity.value),
    })),
  );
}

/** One picture as one row: its context, a column a quantity, and why any is empty. */
export function measurementRow(result: Measurements): Row {
  const { scale, landmarks, side, quality } = result;
  const { disc, fovea } = landmarks;
  const position = (value?: number): number | undefined => (value === undefined ? undefined : rounded(value));
  return {
    gradable: quality?.isGradable,
    quality_reasons: quality?.reasons.join(' '),
    um_per_px: position(scale.micronsPerPixel),
    scale_source: scale.source,
    inferred_side: side.inferred,
    disc_x: position(disc?.x),
    disc_y: position(disc?.y),
    disc_radius_px: position(disc?.radius),
    fovea_x: position(fovea?.x),
    fovea_y: position(fovea?.y),
    warnings: warningsOf(result).join(' '),
    ...Object.fromEntries(quantitiesOf(result).map(({ id, value }) => [id, value])),
    flags: notesOf(result, 'flag'),
    not_measured: notesOf(result, 'reason'),
  };
}

/** What the reader should know about the picture as a whole. */
export function warningsOf({ scale, side, vessels, quality, areLandmarksMoved }: Measurements): string[] {
  const leftOut = vessels.filter(({ isLeftOut }) => isLeftOut).length;
  return [
    side.disagreement,
    scale.warning,
    ...(quality?.cautions ?? []),
    areLandmarksMoved && 'The reader moved the disc or the fovea.',
    leftOut > 0 && `Vessels left out by the reader: ${leftOut}.`,
  ].flatMap((warning) => warning || []);
}

/** Each note once, with the columns that it is about. */
function notesOf({ measurements }: Measurements, key: 'flag' | 'reason'): string {
  const ids = new Map<string, string[]>();
  for (const { id, [key]: note } of measurements) if (note) ids.set(note, [...(ids.get(note) ?? []), id]);
  return [...ids]
    .map(([note, list]) => `${note} [${list.length === measurements.length ? 'all' : list.join(' ')}]`)
    .join(' ');
}

/** Everything but the geometry, ready for JSON.stringify. */
export function measurementJson(result: Measurements, provenance?: Provenance): object {
  const { scale, landmarks, side, quality, measurements } = result;
  return {
    software: `${PRODUCT.name} ${PRODUCT.version}`,
    notice: RESEARCH_NOTICE,
    ...{ provenance, scale, landmarks, side, quality },
    warnings: warningsOf(result),
    measurements: measurements.map((measurement) => {
      const { id, vesselClass, region, value, unit, physical, flag, reason } = measurement;
      return { id, label: titleOf(measurement), vesselClass, region, value, unit, physical, flag, reason };
    }),
  };
}

/** The figures of connectivity that the measurements do not already have. */
export function connectivityRow(connectivity: ByClass<ConnectivityMetrics>): Row {
  // In a column's name, `vessel` means all vessels, not the few of unknown class beside arteries and veins.
  const { artery, vein } = connectivity;
  return Object.fromEntries(
    classEntries(artery ? { artery, vein } : connectivity).flatMap(
      ([name, { components, largestTreeShare, loops, looseEnds }]) => [
        [`${name}_components`, components],
        [`${name}_largest_tree_share`, largestTreeShare && rounded(largestTreeShare)],
        [`${name}_loops`, loops],
        [`${name}_loose_ends`, looseEnds],
      ],
    ),
  );
}
