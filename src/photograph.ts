import { frameToRgb } from './dicom/colour';
import { readDataset } from './dicom/dataset';
import { readFrame } from './dicom/frames';
import { readHeader, type Header } from './dicom/header';
import { isDicom } from './dicom/signature';
import { PHOTOGRAPH_CLASSES, SECONDARY_CAPTURE } from './dicom/sop-classes';
import { contentUids } from './dicom/uid';
import { InputError } from './errors';
import type { RgbImage, Size } from './image/image';

/** Which picture a result belongs to. */
export interface Source {
  header: Header;
  /** Counted from 1. */
  frame: number;
  /** False for a JPEG, PNG or TIFF: its header is ours, and its DICOM form must be saved with whatever refers to it. */
  isDicom: boolean;
}

export interface Photograph extends Source {
  image: RgbImage;
}

/** The platform's reader of JPEG, PNG and TIFF. Both calls honour EXIF rotation; transparency becomes black. */
export interface RasterReader {
  size(bytes: Uint8Array): Promise<Size>;
  decode(bytes: Uint8Array): Promise<RgbImage>;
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
    const image = await raster.decode(file.bytes);
    return { image, header: rasterHeader(file, image), frame: 1, isDicom: false };
  }
  const dataset = readDataset(file.bytes);
  const header = readHeader(dataset, contentUids(file.bytes));
  if (!PHOTOGRAPH_CLASSES.includes(header.SOPClassUID)) {
    throw new InputError(
      `The file is not a photograph: its modality is ${header.Modality ?? 'unknown'}, SOP class ${header.SOPClassUID}.`,
    );
  }
  return { image: frameToRgb(await readFrame(dataset, frame), dataset), header, frame, isDicom: true };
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

/** A DICOM long string has no backslash or control character, and validators count its 64 characters in bytes. */
function asLongString(text: string): string {
  const clean = text.replace(/[\\\p{Cc}]/gu, ' ');
  return clean.slice(0, new TextEncoder().encodeInto(clean, new Uint8Array(64)).read);
}
