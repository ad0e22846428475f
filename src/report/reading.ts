// What a table, a JSON file and the printable page say of a reading, in the viewer and the command line alike.
import type { ConnectivityMetrics } from '../graph/connectivity.ts';
import type { ByClass } from '../image/classes.ts';
import { isoDate } from '../image/photograph.ts';
import type { Measurements } from '../measure/measure.ts';
import { RESEARCH_NOTICE } from '../product.ts';
import { appliedRepairs, provenanceOfReading, type Reading } from '../reading/reading.ts';
import { reportPage } from './page.ts';
import { measurementJson, type Row } from './rows.ts';

/** Whose photograph it is, for a file that travels alone. */
export function identityOf({ source: { header, frame } }: Reading, file?: string): Row {
  return {
    file,
    sop_instance_uid: header.SOPInstanceUID,
    frame,
    patient_id: header.PatientID,
    patient_name: header.PatientName,
    study_date: isoDate(header.StudyDate),
    laterality: header.ImageLaterality,
  };
}

/** The columns that need no measuring. */
export function readingRow(reading: Reading, model = reading.provenance.algorithm): Row {
  const { source, startingMasks, findings } = reading;
  const { version, backend, isRepaired } = provenanceOfReading(reading);
  return {
    width: source.header.Columns,
    height: source.header.Rows,
    laterality: source.header.ImageLaterality,
    sop_instance_uid: source.isDicom ? source.header.SOPInstanceUID : undefined,
    classes: Object.keys(startingMasks).join(' '),
    model,
    model_version: version,
    backend,
    repaired: isRepaired,
    gradable: findings?.quality.isGradable,
    quality_reasons: findings?.quality.reasons.join(' '),
  };
}

export function readingJson(
  reading: Reading,
  connectivity: ByClass<ConnectivityMetrics>,
  measurements?: Measurements,
): object {
  const provenance = provenanceOfReading(reading);
  return {
    ...(measurements
      ? measurementJson(measurements, provenance)
      : { notice: RESEARCH_NOTICE, provenance, ...reading.findings }),
    width: reading.source.header.Columns,
    height: reading.source.header.Rows,
    connectivity,
    repairs: appliedRepairs(reading).map(({ kind, vesselClass, place, confidence }) => ({
      kind,
      vesselClass,
      place,
      confidence,
    })),
  };
}

/** @param picture The bare photograph, as a data URL. */
export function readingPage(reading: Reading, result: Measurements, picture: string): string {
  return reportPage({ result, source: reading.source, provenance: provenanceOfReading(reading), picture });
}
