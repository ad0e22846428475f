import type { RgbImage } from './image.ts';

/** Patient and study attributes that every derived object repeats, empty if unknown (type 2). */
export const REQUIRED_CONTEXT = [
  'PatientName',
  'PatientID',
  'PatientBirthDate',
  'PatientSex',
  'StudyDate',
  'StudyTime',
  'StudyID',
  'AccessionNumber',
  'ReferringPhysicianName',
] as const;
/** Repeated where the source has them. */
export const OPTIONAL_CONTEXT = ['IssuerOfPatientID', 'PatientAge', 'StudyDescription'] as const;
const DESCRIPTIVE = [
  'Modality',
  'SeriesDescription',
  'SeriesDate',
  'SeriesTime',
  'SeriesNumber',
  'InstanceNumber',
  'LossyImageCompression',
  'ImageType',
  'FrameOfReferenceUID',
  'PositionReferenceIndicator',
  'TimezoneOffsetFromUTC',
] as const;
export const HEADER_TEXTS = [...REQUIRED_CONTEXT, ...OPTIONAL_CONTEXT, ...DESCRIPTIVE];

/** What we keep of a DICOM object, under DICOM's keywords. Plain data. */
export interface Header extends Partial<Record<(typeof HEADER_TEXTS)[number], string>> {
  SOPClassUID: string;
  SOPInstanceUID: string;
  SeriesInstanceUID: string;
  StudyInstanceUID: string;
  Rows: number;
  Columns: number;
  NumberOfFrames: number;
  /** From Image Laterality, or else the series' Laterality. */
  ImageLaterality?: 'L' | 'R';
  /** Millimetres between rows, then between columns. Absent unless the file states it. */
  PixelSpacing?: [number, number];
  /** In degrees. */
  HorizontalFieldOfView?: number;
}

/** Which photograph a reading belongs to. */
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

/** From DICOM's YYYYMMDD. */
export function isoDate(date?: string): string | undefined {
  return date?.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
}
