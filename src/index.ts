// The pure library: it runs alike in Node, a page and a worker.
export { VESSEL_CLASSES, type ByClass, type VesselClass, type VesselMasks } from './classes';
export { InputError } from './errors';
export { MAX_PIXELS, type Mask, type Point, type RgbImage, type Size } from './image/image';
export { describeFile, readPhotograph, type NamedBytes, type Photograph, type Source } from './photograph';
export type { RasterReader } from './raster';
export { PRODUCT, RESEARCH_NOTICE } from './product';

export { findFieldOfView, type FieldOfView } from './segmentation/field-of-view';
export { checkNetwork } from './segmentation/check';
export { MODELS, provenanceOf, type Backend, type ModelName, type Provenance } from './segmentation/models';
export { networkOf, type Network } from './segmentation/network';
export { masksOf, predict, prepare, type Prediction } from './segmentation/prediction';

export { analyseConnectivity, type Connectivity, type ConnectivityMetrics } from './graph/connectivity';
export { buildVesselGraph, type VesselGraph } from './graph/vessel-graph';
export { repairMasks, type Repair } from './repair/repair';
export { describeTrees, toGraphMl, type VesselTrees } from './trees/export';

export { findLandmarks, type Disc, type Landmarks } from './measure/landmarks';
export { measureVessels, type MeasureInput, type Measurements } from './measure/measure';
export type { Measurement } from './measure/measurement';
export { assessQuality, requireRetina, type Quality } from './quality/quality';
export { reportPage } from './report/page';
export { measurementJson, measurementRow } from './report/rows';

export type { Header } from './dicom/header';
export { readSeg } from './dicom/read-seg';
export { writePhotograph, type DicomFile } from './dicom/write';
export { writeSeg } from './dicom/write-seg';
export { writeSr } from './dicom/write-sr';

export { labelsFromMasks, masksFromLabels, type LabelValues } from './evaluation/labels';
export { compareMasks, METRICS, type Metric, type Scores } from './evaluation/metrics';
export { scoreMasks, type PictureScores } from './evaluation/score';
export { differenceOf, summarise, type Summary } from './evaluation/summary';
