import { InputError } from '../errors.ts';
import { VESSEL_CLASSES, type VesselClass, type VesselMasks } from '../image/classes.ts';
import { emptyMask } from '../image/image.ts';
import type { Source } from '../image/photograph.ts';
import type { Provenance } from '../inference/models.ts';
import { readBackend } from './backend.ts';
import { CLASS_CODES } from './codes.ts';
import { readDataset, type Dataset } from './dataset.ts';
import { readFrame } from './frames.ts';
import { readCreated, type Created } from './moment.ts';
import { SEGMENTATION_CLASSES } from './sop-classes.ts';
import { REPAIRED } from './write-seg.ts';

export interface SegContent extends Created {
  masks: VesselMasks;
  provenance: Provenance;
  SOPInstanceUID: string;
  creator?: string;
}

/** The older SNOMED identifiers. */
const OTHER_CODES: Record<VesselClass, string[]> = { artery: ['T-41000'], vein: ['T-48000'], vessel: ['T-40000'] };
const LABELS: Record<VesselClass, RegExp> = {
  artery: /arter/i,
  vein: /\bvein|\bvenu|\bvenous/i,
  vessel: /vessel|vascul/i,
};

/**
 * Reads a binary, fractional or label map SEG from any writer.
 * Undefined if none of its frames derives from this very photograph and frame.
 */
export async function readSeg(bytes: Uint8Array, source: Source): Promise<SegContent | undefined> {
  const dataset = readDataset(bytes);
  if (!SEGMENTATION_CLASSES.includes(dataset.text('SOPClassUID') ?? ''))
    throw new InputError('The file is not a DICOM SEG.');
  const shared = dataset.item('SharedFunctionalGroupsSequence');
  const frames = dataset.items('PerFrameFunctionalGroupsSequence').flatMap((groups, i) => {
    const group = (keyword: string): Dataset | undefined => groups.item(keyword) ?? shared?.item(keyword);
    const sources = group('DerivationImageSequence')?.items('SourceImageSequence') ?? soleSource(dataset);
    const segment = group('SegmentIdentificationSequence')?.number('ReferencedSegmentNumber');
    return sources.some((item) => refersTo(item, source)) ? [{ number: i + 1, segment }] : [];
  });
  if (frames.length === 0) return undefined;

  const size = { width: source.header.Columns, height: source.header.Rows };
  if (dataset.number('Columns') !== size.width || dataset.number('Rows') !== size.height) {
    throw new InputError('The SEG does not have the size of its photograph.');
  }
  const segments = dataset.items('SegmentSequence').filter((segment) => classOf(segment));
  if (segments.length === 0) throw new InputError('The SEG has no artery, vein or vessel segment.');
  const classOfSegment = new Map(segments.map((segment) => [segment.number('SegmentNumber'), classOf(segment)]));
  const names = new Set(classOfSegment.values());
  const masks: VesselMasks = {};
  if (names.has('artery') || names.has('vein'))
    Object.assign(masks, { artery: emptyMask(size), vein: emptyMask(size) });
  if (names.has('vessel')) masks.vessel = emptyMask(size);

  const type = dataset.text('SegmentationType');
  const threshold = type === 'FRACTIONAL' ? (dataset.number('MaximumFractionalValue') ?? 255) / 2 : 1;
  for (const frame of frames) {
    const { values } = await readFrame(dataset, frame.number);
    for (const [segment, name] of classOfSegment) {
      const data = name && masks[name]?.data;
      if (!data || (type !== 'LABELMAP' && segment !== frame.segment)) continue;
      const [low, high] = type === 'LABELMAP' ? [segment ?? 0, segment ?? 0] : [threshold, Infinity];
      for (let i = 0; i < data.length; i++) if (values[i] >= low && values[i] <= high) data[i] = 1;
    }
  }
  return {
    masks,
    provenance: { ...provenanceOf(segments[0]), backend: readBackend(dataset) },
    SOPInstanceUID: dataset.text('SOPInstanceUID') ?? '',
    creator: dataset.text('ContentCreatorName'),
    ...readCreated(dataset),
  };
}

/** Without a source on each frame, only a SEG of a single image is unambiguous. */
function soleSource(dataset: Dataset): Dataset[] {
  const instances = dataset
    .items('ReferencedSeriesSequence')
    .flatMap((series) => series.items('ReferencedInstanceSequence'));
  return instances.length === 1 ? instances : [];
}

function refersTo(item: Dataset, { header, frame }: Source): boolean {
  if (item.text('ReferencedSOPInstanceUID') !== header.SOPInstanceUID) return false;
  return header.NumberOfFrames === 1 || item.number('ReferencedFrameNumber') === frame;
}

/** The most specific class that the segment's code or label names. */
function classOf(segment: Dataset): VesselClass | undefined {
  const type = segment.item('SegmentedPropertyTypeCodeSequence');
  const value = type?.text('CodeValue') ?? '';
  const hasCode = (name: VesselClass): boolean =>
    value === CLASS_CODES[name].CodeValue || OTHER_CODES[name].includes(value);
  const words = `${type?.text('CodeMeaning')} ${segment.text('SegmentLabel')}`;
  const named = VESSEL_CLASSES.filter((name) => LABELS[name].test(words));
  const coded = VESSEL_CLASSES.find(hasCode);
  if (coded && coded !== 'vessel') return coded;
  return named.includes('artery') && named.includes('vein') ? 'vessel' : (named.at(0) ?? coded);
}

function provenanceOf(segment: Dataset): Provenance {
  const algorithm = segment.item('SegmentationAlgorithmIdentificationSequence');
  return {
    algorithm: algorithm?.text('AlgorithmName') ?? segment.text('SegmentAlgorithmName') ?? 'Unknown',
    version: algorithm?.text('AlgorithmVersion') ?? 'unknown',
    isRepaired: algorithm?.text('AlgorithmParameters') === REPAIRED,
    isEdited: segment.text('SegmentAlgorithmType') !== 'AUTOMATIC',
  };
}
