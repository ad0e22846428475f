import { frameToRgb } from '../dicom/colour.ts';
import { readDataset } from '../dicom/dataset.ts';
import { readFrame } from '../dicom/frames.ts';
import { readHeader, statedAspect } from '../dicom/header.ts';
import { SECONDARY_CAPTURE } from '../dicom/sop-classes.ts';
import { requirePhotographClass } from '../dicom/suitability.ts';
import { contentUids } from '../dicom/uid.ts';
import { asLongString } from '../dicom/values.ts';
import { InputError } from '../errors.ts';
import { isDicom } from '../image/dicom-signature.ts';
import { fitsField } from '../image/field-of-view.ts';
import type { Size } from '../image/image.ts';
import type { Header, Photograph } from '../image/photograph.ts';
import type { RasterReader } from '../image/raster.ts';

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
