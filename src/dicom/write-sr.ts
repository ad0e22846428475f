import { VESSEL_CLASSES, type VesselClass } from '../image/classes.ts';
import type { Point } from '../image/image.ts';
import type { Source } from '../image/photograph.ts';
import type { Provenance } from '../inference/models.ts';
import { titleOf } from '../measure/format.ts';
import type { Measurements } from '../measure/measure.ts';
import type { Measurement } from '../measure/measurement.ts';
import { PRODUCT, RESEARCH_NOTICE } from '../product.ts';
import type { ReaderChoices } from '../reading/choices.ts';
import { rounded, warningsOf } from '../report/rows.ts';
import { backendText } from './backend.ts';
import { CLASS_CODES, code, RETINA, SIDE_CODES, type Code } from './codes.ts';
import { COMPREHENSIVE_SR } from './sop-classes.ts';
import {
  coded,
  container,
  coordinates,
  image,
  MEASUREMENT_GROUP,
  numeric,
  PRIVATE_SCHEME,
  privateCode,
  READER_CHOICES,
  text,
  TRACKING_IDENTIFIER,
  uid,
  type Item,
} from './sr-content.ts';
import { contentUids, newUid } from './uid.ts';
import { derivedFrom, writeDicom, type DicomFile } from './write.ts';

const COMMENT = code('DCM', '121106', 'Comment');
const IMAGE_REGION = code('DCM', '111030', 'Image Region');
const CONTEXT = 'HAS OBS CONTEXT';
const MODIFIER = 'HAS CONCEPT MOD';

/** The SEG that was measured. Its UIDs are enough. */
export type SegReference = Omit<DicomFile, 'bytes'>;

/**
 * A Comprehensive SR after TID 1500: a group for each segment of the SEG, one for the whole retina,
 * and one for each landmark and for each vessel behind CRAE and CRVE, with their coordinates.
 * Each value's tracking identifier is its CSV column.
 */
export function writeSr(
  result: Measurements,
  source: Source,
  seg: SegReference,
  provenance: Provenance,
  choices?: ReaderChoices,
): DicomFile {
  const { header } = source;
  const side = header.ImageLaterality;
  const title = code('DCM', '126000', 'Imaging Measurement Report');
  const measurements = container(
    code('DCM', '126010', 'Imaging Measurements'),
    groupsOf(result, source, seg, provenance, choices),
  );
  const root = container(
    title,
    [
      coded(
        MODIFIER,
        code('DCM', '121049', 'Language of Content Item and Descendants'),
        code('RFC5646', 'en', 'English'),
      ),
      coded(CONTEXT, code('DCM', '121005', 'Observer Type'), code('DCM', '121007', 'Device')),
      uid(
        CONTEXT,
        code('DCM', '121012', 'Device Observer UID'),
        contentUids(new TextEncoder().encode(PRODUCT.name))('device'),
      ),
      text(CONTEXT, code('DCM', '121013', 'Device Observer Name'), PRODUCT.name),
      coded(MODIFIER, code('DCM', '121058', 'Procedure reported'), code('SCT', '363679005', 'Imaging procedure')),
      measurements,
    ],
    '1500',
  );
  delete root.RelationshipType;
  return writeDicom({
    ...derivedFrom(header, COMPREHENSIVE_SR),
    ...root,
    Modality: 'SR',
    SeriesNumber: 901,
    SeriesDescription: `Retinal vessel measurements${side ? ` (${side})` : ''}`,
    CompletionFlag: 'COMPLETE',
    VerificationFlag: 'UNVERIFIED',
    ReferencedPerformedProcedureStepSequence: [],
    PerformedProcedureCodeSequence: [],
    CodingSchemeIdentificationSequence: { CodingSchemeDesignator: PRIVATE_SCHEME, CodingSchemeName: PRODUCT.name },
    CurrentRequestedProcedureEvidenceSequence: {
      StudyInstanceUID: header.StudyInstanceUID,
      ReferencedSeriesSequence: [header, seg].map((object) => ({
        SeriesInstanceUID: object.SeriesInstanceUID,
        ReferencedSOPSequence: referenceTo(object),
      })),
    },
  });
}

function referenceTo({ SOPClassUID, SOPInstanceUID }: Pick<DicomFile, 'SOPClassUID' | 'SOPInstanceUID'>): object {
  return { ReferencedSOPClassUID: SOPClassUID, ReferencedSOPInstanceUID: SOPInstanceUID };
}

function groupsOf(
  result: Measurements,
  { header, frame }: Source,
  seg: SegReference,
  provenance: Provenance,
  choices?: ReaderChoices,
): Item[] {
  const { measurements, landmarks, scale, quality } = result;
  const photograph = { ...referenceTo(header), ...(header.NumberOfFrames > 1 && { ReferencedFrameNumber: frame }) };
  const side = header.ImageLaterality;
  const group = (name: string, finding: Code, template: string, children: Item[]): Item =>
    container(
      MEASUREMENT_GROUP,
      [
        text(CONTEXT, TRACKING_IDENTIFIER, name),
        uid(CONTEXT, code('DCM', '112040', 'Tracking Unique Identifier'), newUid()),
        coded('CONTAINS', code('DCM', '121071', 'Finding'), finding),
        coded(
          MODIFIER,
          code('SCT', '363698007', 'Finding Site'),
          RETINA,
          side && [coded(MODIFIER, code('SCT', '272741003', 'Laterality'), SIDE_CODES[side])],
        ),
        ...children,
      ],
      template,
    );
  const algorithm = algorithmOf(provenance);
  const valuesOf = (wanted: (measurement: Measurement) => boolean): Item[] =>
    measurements.filter(wanted).flatMap((measurement) => itemsOf(measurement, measurement.isHeadline ? algorithm : []));

  const segments = VESSEL_CLASSES.filter((name) => measurements.some(({ id }) => id === `${name}_tortuosity`));
  const isOfSegment = ({ vesselClass }: Measurement): boolean => segments.includes(vesselClass as VesselClass);
  // TID 1410 would name a frame and a segment at once, which the image reference macro forbids.
  const ofSegments = segments.map((name, i) =>
    group(CLASS_CODES[name].CodeMeaning, CLASS_CODES[name], '1411', [
      image('CONTAINS', code('DCM', '121191', 'Referenced Segment'), {
        ...referenceTo(seg),
        ReferencedSegmentNumber: i + 1,
      }),
      image('CONTAINS', code('DCM', '121233', 'Source image for segmentation'), photograph),
      ...valuesOf(({ vesselClass }) => vesselClass === name),
    ]),
  );

  const verdict = quality && (quality.isGradable ? 'Gradable.' : `Not gradable. ${quality.reasons.join(' ')}`);
  const ofRetina = group('Whole retina', RETINA, '1501', [
    ...algorithm,
    ...valuesOf((measurement) => !isOfSegment(measurement)),
    text('CONTAINS', privateCode('scale', 'Scale'), scale.description),
    ...(choices
      ? [text('CONTAINS', privateCode(READER_CHOICES, 'Choices of the reader, as JSON'), JSON.stringify(choices))]
      : []),
    ...(verdict ? [text('CONTAINS', privateCode('quality', 'Picture quality'), verdict)] : []),
    ...[...warningsOf(result), RESEARCH_NOTICE].map((note) => text('CONTAINS', COMMENT, note)),
  ]);

  const region = (type: string, points: Point[]): Item =>
    coordinates('CONTAINS', IMAGE_REGION, type, points, photograph);
  const { disc, fovea } = landmarks;
  const ofLandmarks = [
    disc &&
      group('Optic disc', code('SCT', '81016008', 'Optic nerve head'), '1410', [
        region('CIRCLE', [disc, { x: disc.x + disc.radius, y: disc.y }]),
      ]),
    fovea && group('Fovea', code('SCT', '67046006', 'Fovea centralis'), '1410', [region('POINT', [fovea])]),
  ].filter((landmark) => landmark !== undefined);

  const ofTrunks = measurements
    .filter(({ id }) => id === 'crae_px' || id === 'crve_px')
    .flatMap(({ label, vesselClass = 'vessel', evidence }) =>
      evidence.lines.map(({ points, width = NaN }, i) => {
        const path = coordinates(
          'INFERRED FROM',
          code('DCM', '121112', 'Source of Measurement'),
          'POLYLINE',
          points,
          photograph,
        );
        const diameter = numeric(
          code('SCT', '81827009', 'Diameter'),
          rounded(width * (scale.micronsPerPixel ?? 1)),
          scale.micronsPerPixel ? 'µm' : 'px',
          [path],
        );
        return group(`${label} vessel ${i + 1}`, CLASS_CODES[vesselClass], '1501', [diameter]);
      }),
    );
  return [ofRetina, ...ofSegments, ...ofLandmarks, ...ofTrunks];
}

/** TID 4019. */
function algorithmOf({ algorithm, version, backend, isRepaired, isEdited }: Provenance): Item[] {
  const steps = `repair=${isRepaired ? 'on' : 'off'} edited=${isEdited ? 'yes' : 'no'}`;
  const parameters = backend ? [steps, backendText(backend)] : [steps];
  return [
    text(MODIFIER, code('DCM', '111001', 'Algorithm Name'), algorithm),
    text(MODIFIER, code('DCM', '111003', 'Algorithm Version'), version),
    ...parameters.map((value) => text(MODIFIER, code('DCM', '111002', 'Algorithm Parameters'), value)),
  ];
}

/** A headline that is absent is a text with its reason, since readers fail on a number without a value. */
function itemsOf(measurement: Measurement, modifiers: Item[]): Item[] {
  const { id, isHeadline, reason, flag, physical } = measurement;
  const title = titleOf(measurement);
  if (reason) return isHeadline ? [text('CONTAINS', privateCode(id, title), `Not measured. ${reason}`)] : [];
  const children = [...modifiers, ...(flag ? [text('HAS PROPERTIES', COMMENT, flag)] : [])];
  return [physical, measurement].flatMap((quantity) =>
    quantity?.value === undefined
      ? []
      : [
          numeric(privateCode(quantity.id, title), rounded(quantity.value), quantity.unit, [
            text(CONTEXT, TRACKING_IDENTIFIER, quantity.id),
            ...children,
          ]),
        ],
  );
}
