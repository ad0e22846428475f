import { frameToRgb } from './dicom/colour';
import { readDataset } from './dicom/dataset';
import { readFrame } from './dicom/frames';
import { readHeader, statedAspect, type Header } from './dicom/header';
import { isDicom } from './dicom/signature';
import { PHOTOGRAPH_CLASSES, SECONDARY_CAPTURE, WIDE_FIELD_CLASSES } from './dicom/sop-classes';
import { contentUids } from './dicom/uid';
import { asLongString } from './dicom/values';
import { InputError } from './errors';
import type { RgbImage, Size } from './image/image';
import type { RasterReader } from './raster';
import { fitsField } from './segmentation/field-of-view';

/** Which picture a result belongs to. */
export interface Source {
  header: Header;
  /** Counted from 1. */
  frame: number;
  /** False for any other format: its header is ours, and its DICOM form must be saved with whatever refers to it. */
  isDicom: boolean;
}

export interface Photograph extends Source {
  image: RgbImage;
}

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** A file's header, without decoding its pixels. Any DICOM object has one, photograph or not. */
export async function describeFile({ name, bytes }: NamedBytes, raster: RasterReader): Promise<Header> {
  if (isDicom(bytes)) return readHeader(readDataset(bytes), contentUids(bytes));
  return rasterHeader({ name, bytes }, await raster.size(bytes));
}

export async function readPhotograph(file: NamedBytes, raster: RasterReader, frame = 1): Promise<Photograph> {
  if (!isDicom(file.bytes)) {
    if (frame !== 1) throw new InputError(`Frame ${frame} cannot be read: only a DICOM file has more than its first.`);
    const image = await raster.decode(file.bytes);
    return { image, header: rasterHeader(file, image), frame, isDicom: false };
  }
  const dataset = readDataset(file.bytes);
  const header = readHeader(dataset, contentUids(file.bytes));
  requirePhotographClass(header);
  const image = frameToRgb(await readFrame(dataset, frame), dataset);
  const aspect = statedAspect(dataset);
  if (aspect !== 1 && fitsField(aspect, image)) image.aspect = aspect;
  return { image, header, frame, isDicom: true };
}

const WIDE_FIELD = 'The file is a wide-field photograph, which is outside what can be measured here.';
/** In degrees. Ordinary fundus cameras reach 60, and some 75. */
const WIDEST_FIELD = 80;

export function requirePhotographClass({ SOPClassUID, Modality }: Header): void {
  if (WIDE_FIELD_CLASSES.includes(SOPClassUID)) throw new InputError(WIDE_FIELD);
  if (PHOTOGRAPH_CLASSES.includes(SOPClassUID)) return;
  throw new InputError(
    `The file is not a photograph: its modality is ${Modality ?? 'unknown'}, SOP class ${SOPClassUID}.`,
  );
}

/** Such a picture still opens, since someone may have stored a SEG of it. */
export function requireFitForNetworks({ ImageType, HorizontalFieldOfView = 0 }: Header): void {
  if (HorizontalFieldOfView > WIDEST_FIELD) throw new InputError(WIDE_FIELD);
  // PS3.3 C.8.17.2.1.4.
  const dye = ImageType?.split('\\').find((value) => ['FA', 'ICG'].includes(value.trim()));
  if (dye)
    throw new InputError(`The file is an angiogram (${dye}). Only colour and red-free photographs are segmented.`);
}

function rasterHeader({ name, bytes }: NamedBytes, { width, height }: Size): Header {
  const uidFor = contentUids(bytes);
  return {
    SOPClassUID: SECONDARY_CAPTURE,
    SOPInstanceUID: uidFor('SOPInstanceUID'),
    SeriesInstanceUID: uidFor('SeriesInstanceUID'),
    StudyInstanceUID: uidFor('StudyInstanceUID'),
    StudyDescription: asLongString(name),
    SeriesDescription: asLongString(name),
    Modality: 'OP',
    SeriesNumber: '1',
    InstanceNumber: '1',
    Rows: height,
    Columns: width,
    NumberOfFrames: 1,
  };
}
