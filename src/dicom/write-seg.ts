import { data as dcmjs } from 'dcmjs';
import { CLASS_COLOURS, classEntries, type VesselClass, type VesselMasks } from '../image/classes.ts';
import { findRuns } from '../image/components.ts';
import type { Mask } from '../image/image.ts';
import type { Header, Source } from '../image/photograph.ts';
import type { Provenance } from '../inference/models.ts';
import { RESEARCH_NOTICE } from '../product.ts';
import type { Saved } from '../reading/reading.ts';
import { describeBackend } from './backend.ts';
import { ARTIFICIAL_INTELLIGENCE, CLASS_CODES, code, RETINA, SIDE_CODES } from './codes.ts';
import { SEGMENTATION } from './sop-classes.ts';
import { newUid } from './uid.ts';
import { asLongString, isUid, validValue } from './values.ts';
import { derivedFrom, writeDicom, type Attributes, type DicomFile } from './write.ts';

export const REPAIRED = 'repair=on';

/**
 * A BINARY SEG with one frame a class, numbered from 1 in the order artery, vein, vessel.
 * A photograph has no position or orientation, so the SEG claims none.
 * It leaves spacing to its source too: readers demand a slice thickness beside it, which a photograph does not have.
 */
export function writeSeg(masks: VesselMasks, source: Source, provenance: Provenance): DicomFile {
  return writeDicom(segAttributes(masks, source, provenance));
}

export function segAttributes(
  masks: VesselMasks,
  { header, frame }: Source,
  provenance: Provenance,
  saved?: Saved,
): Attributes {
  const classes = classEntries(masks);
  if (classes.some(([, mask]) => mask.width !== header.Columns || mask.height !== header.Rows)) {
    throw new Error('The masks do not have the size of their photograph.');
  }
  const source = { ReferencedSOPClassUID: header.SOPClassUID, ReferencedSOPInstanceUID: header.SOPInstanceUID };
  const derivation = {
    DerivationCodeSequence: code('DCM', '113076', 'Segmentation'),
    SourceImageSequence: {
      ...source,
      ...(header.NumberOfFrames > 1 && { ReferencedFrameNumber: frame }),
      SpatialLocationsPreserved: 'YES',
      PurposeOfReferenceCodeSequence: code('DCM', '121322', 'Source image for image processing operation'),
    },
  };
  const DimensionOrganizationUID = newUid();
  const side = header.ImageLaterality;
  return {
    ...derivedFrom(header, SEGMENTATION, saved?.at),
    ...frameOfReference(header),
    ...describeBackend(provenance.backend),
    Modality: 'SEG',
    SeriesNumber: 900,
    SeriesDescription: `Retinal vessels${side ? ` (${side})` : ''}${provenance.isEdited ? ', corrected' : ''}`,
    ImageType: ['DERIVED', 'PRIMARY'],
    ContentLabel: 'RETINAL_VESSELS',
    ContentDescription: RESEARCH_NOTICE,
    ContentCreatorName: validValue('PN', saved?.by ?? ''),
    PatientOrientation: '',
    LossyImageCompression: header.LossyImageCompression === '01' ? '01' : '00',
    SegmentationType: 'BINARY',
    SegmentsOverlap: classes.length > 1 ? 'YES' : 'NO',
    SegmentSequence: classes.map(([name], i) => describeSegment(name, i + 1, header, provenance)),
    ReferencedSeriesSequence: { SeriesInstanceUID: header.SeriesInstanceUID, ReferencedInstanceSequence: source },
    DimensionOrganizationSequence: { DimensionOrganizationUID },
    DimensionIndexSequence: {
      DimensionOrganizationUID,
      DimensionIndexPointer: 0x0062000b,
      FunctionalGroupPointer: 0x0062000a,
      DimensionDescriptionLabel: 'Segment Number',
    },
    SharedFunctionalGroupsSequence: [{}],
    PerFrameFunctionalGroupsSequence: classes.map((_, i) => ({
      DerivationImageSequence: derivation,
      FrameContentSequence: { DimensionIndexValues: i + 1 },
      SegmentIdentificationSequence: { ReferencedSegmentNumber: i + 1 },
    })),
    SamplesPerPixel: 1,
    PhotometricInterpretation: 'MONOCHROME2',
    Rows: header.Rows,
    Columns: header.Columns,
    NumberOfFrames: classes.length,
    BitsAllocated: 1,
    BitsStored: 1,
    HighBit: 0,
    PixelRepresentation: 0,
    PixelData: packBits(classes.map(([, mask]) => mask)).buffer,
  };
}

/** PS3.3 A.51.1: a segmentation shares the frame of reference of a source that has one. */
function frameOfReference({ FrameOfReferenceUID = '', PositionReferenceIndicator = '' }: Header): object {
  if (!isUid(FrameOfReferenceUID)) return {};
  return { FrameOfReferenceUID, PositionReferenceIndicator: asLongString(PositionReferenceIndicator) };
}

function describeSegment(
  name: VesselClass,
  number: number,
  { ImageLaterality }: Header,
  provenance: Provenance,
): object {
  return {
    SegmentNumber: number,
    SegmentLabel: CLASS_CODES[name].CodeMeaning,
    SegmentAlgorithmType: provenance.isEdited ? 'SEMIAUTOMATIC' : 'AUTOMATIC',
    SegmentAlgorithmName: provenance.algorithm,
    SegmentationAlgorithmIdentificationSequence: {
      AlgorithmFamilyCodeSequence: ARTIFICIAL_INTELLIGENCE,
      AlgorithmName: provenance.algorithm,
      AlgorithmVersion: provenance.version,
      AlgorithmParameters: provenance.isRepaired ? REPAIRED : 'repair=off',
    },
    SegmentedPropertyCategoryCodeSequence: code('SCT', '85756007', 'Tissue'),
    SegmentedPropertyTypeCodeSequence: CLASS_CODES[name],
    AnatomicRegionSequence: {
      ...RETINA,
      ...(ImageLaterality && { AnatomicRegionModifierSequence: SIDE_CODES[ImageLaterality] }),
    },
    RecommendedDisplayCIELabValue: dcmjs.Colors.rgb2DICOMLAB(CLASS_COLOURS[name].map((value) => value / 255)).map(
      Math.round,
    ),
  };
}

/** Bits run on from one frame into the next; only the end is padded, to an even length. */
function packBits(masks: Mask[]): Uint8Array {
  const pixels = masks[0].data.length;
  const packed = new Uint8Array(2 * Math.ceil((pixels * masks.length) / 16));
  masks.forEach((mask, frame) => {
    const { from, to } = findRuns(mask);
    from.forEach((start, run) => {
      for (let bit = frame * pixels + start; bit < frame * pixels + to[run]; bit++) packed[bit >>> 3] |= 1 << (bit & 7);
    });
  });
  return packed;
}
