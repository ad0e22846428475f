import { NIL, v5 } from 'uuid';
import type { Point } from '../image/image.ts';
import type { Unit } from '../measure/measurement.ts';
import { code, type Code } from './codes.ts';

/** An SR content item, by keyword. */
export type Item = Record<string, unknown>;

export const PRIVATE_SCHEME = '99TFFM';
export const READER_CHOICES = 'reader_choices';
export const TRACKING_IDENTIFIER = code('DCM', '112039', 'Tracking Identifier');
export const MEASUREMENT_GROUP = code('DCM', '125007', 'Measurement Group');

export const UNIT_CODES: Record<Unit, Code> = {
  px: code('UCUM', '{pixels}', 'pixels'),
  'px²': code('UCUM', '{square_pixels}', 'square pixels'),
  '/px': code('UCUM', '/{pixel}', 'per pixel'),
  '/px²': code('UCUM', '/{square_pixel}', 'per square pixel'),
  µm: code('UCUM', 'um', 'micrometer'),
  mm: code('UCUM', 'mm', 'millimeter'),
  'mm²': code('UCUM', 'mm2', 'square millimeter'),
  '/mm': code('UCUM', '/mm', 'per millimeter'),
  '/mm²': code('UCUM', '/mm2', 'per square millimeter'),
  '°': code('UCUM', 'deg', 'degree'),
  '%': code('UCUM', '%', 'percent'),
  count: code('UCUM', '1', 'no units'),
  ratio: code('UCUM', '{ratio}', 'ratio'),
};

/**
 * No standard scheme has codes for retinal vessel measures. An id of over 16 characters is cut and given a digest,
 * because highdicom cannot find the segment of a group that holds a Long Code Value.
 */
export function privateCode(id: string, meaning: string): Code {
  const value = id.length > 16 ? `${id.slice(0, 9)}_${v5(id, NIL).slice(0, 6)}` : id;
  return code(PRIVATE_SCHEME, value, meaning.slice(0, 64));
}

function item(RelationshipType: string, ValueType: string, name: Code, value: Item, children: Item[] = []): Item {
  return {
    ...{ RelationshipType, ValueType, ConceptNameCodeSequence: name, ...value },
    ...(children.length > 0 && { ContentSequence: children }),
  };
}

export function container(name: Code, children: Item[], template?: string): Item {
  const ContentTemplateSequence = { MappingResource: 'DCMR', TemplateIdentifier: template };
  const value = { ContinuityOfContent: 'SEPARATE', ...(template && { ContentTemplateSequence }) };
  return item('CONTAINS', 'CONTAINER', name, value, children);
}

export function text(relationship: string, name: Code, TextValue: string): Item {
  return item(relationship, 'TEXT', name, { TextValue });
}

export function coded(relationship: string, name: Code, ConceptCodeSequence: object, children?: Item[]): Item {
  return item(relationship, 'CODE', name, { ConceptCodeSequence }, children);
}

export function uid(relationship: string, name: Code, UID: string): Item {
  return item(relationship, 'UIDREF', name, { UID });
}

export function numeric(name: Code, NumericValue: number, unit: Unit, children?: Item[]): Item {
  const MeasuredValueSequence = { NumericValue, MeasurementUnitsCodeSequence: UNIT_CODES[unit] };
  return item('CONTAINS', 'NUM', name, { MeasuredValueSequence }, children);
}

export function image(relationship: string, name: Code, ReferencedSOPSequence: object): Item {
  return item(relationship, 'IMAGE', name, { ReferencedSOPSequence });
}

/** An SR puts the centre of the first pixel at (0.5, 0.5). */
export function coordinates(
  relationship: string,
  name: Code,
  GraphicType: string,
  points: Point[],
  source: object,
): Item {
  const GraphicData = points.flatMap(({ x, y }) => [x + 0.5, y + 0.5]);
  return item(relationship, 'SCOORD', name, { GraphicType, GraphicData }, [
    image('SELECTED FROM', code('DCM', '111040', 'Original Source'), source),
  ]);
}
