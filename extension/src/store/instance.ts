/** DICOM attributes under their keywords. */
export interface Instance {
  StudyInstanceUID: string;
  SeriesInstanceUID: string;
  SOPInstanceUID: string;
  SOPClassUID: string;
  Modality?: string;
  PatientName?: unknown;
  PatientID?: string;
  Rows?: number;
  Columns?: number;
  NumberOfFrames?: number | string;
  InstanceNumber?: number | string;
  SeriesNumber?: number | string;
  SeriesDescription?: string;
  SeriesDate?: string;
  StudyDate?: string;
  ImageLaterality?: string;
  Laterality?: string;
}
