import { data as dcmjs } from 'dcmjs';
import type { Photograph } from '../image/photograph.ts';
import { OPTIONAL_CONTEXT, REQUIRED_CONTEXT, type Header } from '../image/photograph.ts';
import { PRODUCT } from '../product.ts';
import { EXPLICIT_LITTLE_ENDIAN, vrOf, type PrivateAttribute } from './dataset.ts';
import { dicomMoment } from './moment.ts';
import { newUid } from './uid.ts';
import { validValue } from './values.ts';

const IMPLEMENTATION_CLASS = '2.25.147689331940592517846930154107712230722';

/** A finished DICOM object. */
export interface DicomFile {
  SOPClassUID: string;
  SOPInstanceUID: string;
  SeriesInstanceUID: string;
  StudyInstanceUID: string;
  bytes: Uint8Array;
}

export type Attributes = Omit<DicomFile, 'bytes'> & Record<string, unknown>;

/** Encodes attributes, given by keyword, as a Part 10 file in UTF-8. */
export function writeDicom(attributes: Attributes, own?: [PrivateAttribute, Uint8Array]): DicomFile {
  const { SOPClassUID, SOPInstanceUID, SeriesInstanceUID, StudyInstanceUID } = attributes;
  const { DicomDict, DicomMetaDictionary: dictionary } = dcmjs;
  const file = new DicomDict(
    dictionary.denaturalizeDataset({
      FileMetaInformationVersion: new Uint8Array([0, 1]).buffer,
      MediaStorageSOPClassUID: SOPClassUID,
      MediaStorageSOPInstanceUID: SOPInstanceUID,
      TransferSyntaxUID: EXPLICIT_LITTLE_ENDIAN,
      ImplementationClassUID: IMPLEMENTATION_CLASS,
    }),
  );
  file.dict = dictionary.denaturalizeDataset({
    ...attributes,
    SpecificCharacterSet: 'ISO_IR 192',
    _vrMap: { PixelData: 'OB' },
  });
  if (own) {
    const [{ group, creator, element }, bytes] = own;
    file.dict[`${group}0010`] = { vr: 'LO', Value: [creator] };
    file.dict[`${group}10${element}`] = { vr: 'OB', Value: [evenLength(bytes)] };
  }
  return { SOPClassUID, SOPInstanceUID, SeriesInstanceUID, StudyInstanceUID, bytes: new Uint8Array(file.write()) };
}

function evenLength(bytes: Uint8Array): ArrayBuffer {
  const padded = new Uint8Array(bytes.length + (bytes.length % 2));
  padded.set(bytes);
  return padded.buffer;
}

function patientAndStudy(header: Header): Record<string, string | undefined> & Pick<Header, 'StudyInstanceUID'> {
  const valid = (keyword: (typeof REQUIRED_CONTEXT | typeof OPTIONAL_CONTEXT)[number]): [string, string] => [
    keyword,
    validValue(vrOf(keyword), header[keyword] ?? '') ?? '',
  ];
  return {
    ...Object.fromEntries(REQUIRED_CONTEXT.map(valid)),
    ...Object.fromEntries(OPTIONAL_CONTEXT.map(valid).filter(([, value]) => value)),
    PatientSex: /^(m|f|o)(ale|emale|ther)?$/i.exec(header.PatientSex ?? '')?.[1].toUpperCase() ?? '',
    StudyInstanceUID: header.StudyInstanceUID,
  };
}

/** What a new object made from a photograph starts with: its patient and study, a series of its own, and who made it when. */
export function derivedFrom(source: Header, SOPClassUID: string, at = Date.now()): Attributes {
  const { date, time, offset } = dicomMoment(at, source.TimezoneOffsetFromUTC);
  return {
    ...patientAndStudy(source),
    SOPClassUID,
    SOPInstanceUID: newUid(),
    SeriesInstanceUID: newUid(),
    InstanceNumber: 1,
    SeriesDate: date,
    SeriesTime: time,
    ContentDate: date,
    ContentTime: time,
    TimezoneOffsetFromUTC: offset,
    Manufacturer: PRODUCT.name,
    ManufacturerModelName: PRODUCT.name,
    DeviceSerialNumber: '0',
    SoftwareVersions: PRODUCT.version,
  };
}

/** The DICOM form of a JPEG, PNG or TIFF: the pixels that were segmented, as a secondary capture. */
export function writePhotograph({ header, image }: Photograph): DicomFile {
  const { SOPClassUID, SOPInstanceUID, SeriesInstanceUID, SeriesDescription, SeriesNumber, InstanceNumber, Modality } =
    header;
  return writeDicom({
    ...patientAndStudy(header),
    ...{ SOPClassUID, SOPInstanceUID, SeriesInstanceUID, SeriesDescription, SeriesNumber, InstanceNumber, Modality },
    ConversionType: 'WSD',
    Laterality: '',
    PatientOrientation: '',
    SamplesPerPixel: 3,
    PhotometricInterpretation: 'RGB',
    PlanarConfiguration: 0,
    Rows: image.height,
    Columns: image.width,
    BitsAllocated: 8,
    BitsStored: 8,
    HighBit: 7,
    PixelRepresentation: 0,
    PixelData: evenLength(image.data),
  });
}
