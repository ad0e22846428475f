import { InputError } from '../errors.ts';
import type { Quantity, Unit } from '../measure/measurement.ts';
import type { ReaderChoices } from '../reading/choices.ts';
import { readDataset, type Dataset } from './dataset.ts';
import { readCreated, type Created } from './moment.ts';
import { COMPREHENSIVE_SR } from './sop-classes.ts';
import { PRIVATE_SCHEME, READER_CHOICES, UNIT_CODES } from './sr-content.ts';

export interface ReportValue extends Quantity {
  label: string;
  flag?: string;
}

export interface ReportContent extends Created {
  values: ReportValue[];
  /** The scale, the quality, warnings, and why a headline is absent. */
  notes: { label: string; text: string }[];
  /** SOP Instance UIDs of the photograph and the SEG. */
  references: string[];
  choices?: ReaderChoices;
}

/** Reads back what `writeSr` wrote. Another program's report has no values here. */
export function readSr(bytes: Uint8Array): ReportContent {
  const dataset = readDataset(bytes);
  if (dataset.text('SOPClassUID') !== COMPREHENSIVE_SR) throw new InputError('The file is not a Comprehensive SR.');
  const childrenOf = (item: Dataset): Dataset[] => item.items('ContentSequence');
  const items = childrenOf(dataset).flatMap(childrenOf).flatMap(childrenOf);
  const series = dataset.item('CurrentRequestedProcedureEvidenceSequence')?.items('ReferencedSeriesSequence') ?? [];
  const choices = items.find((item) => item.item('ConceptNameCodeSequence')?.text('CodeValue') === READER_CHOICES);
  return {
    choices: choices && (JSON.parse(choices.text('TextValue') ?? '') as ReaderChoices),
    ...readCreated(dataset),
    values: items.flatMap(valueOf),
    notes: items
      .filter(
        (item) => item !== choices && item.text('ValueType') === 'TEXT' && item.text('RelationshipType') === 'CONTAINS',
      )
      .map((item) => ({ label: labelOf(item), text: item.text('TextValue') ?? '' })),
    references: series.flatMap((one) => one.item('ReferencedSOPSequence')?.text('ReferencedSOPInstanceUID') ?? []),
  };
}

function labelOf(item: Dataset): string {
  return item.item('ConceptNameCodeSequence')?.text('CodeMeaning') ?? '';
}

function valueOf(item: Dataset): ReportValue[] {
  const [name, measured] = [item.item('ConceptNameCodeSequence'), item.item('MeasuredValueSequence')];
  const child = (relationship: string): string | undefined =>
    item
      .items('ContentSequence')
      .find((one) => one.text('RelationshipType') === relationship)
      ?.text('TextValue');
  const id = child('HAS OBS CONTEXT');
  const ucum = measured?.item('MeasurementUnitsCodeSequence')?.text('CodeValue');
  const unit = (Object.keys(UNIT_CODES) as Unit[]).find((known) => UNIT_CODES[known].CodeValue === ucum);
  if (!id || !unit || name?.text('CodingSchemeDesignator') !== PRIVATE_SCHEME) return [];
  return [{ id, label: labelOf(item), value: measured?.number('NumericValue'), unit, flag: child('HAS PROPERTIES') }];
}
