// The pure library: it runs alike in Node, a page and a worker.
export { InputError } from './errors.ts';
export { VESSEL_CLASSES, type ByClass, type VesselClass, type VesselMasks } from './image/classes.ts';
export { MAX_PIXELS, type Mask, type Point, type RgbImage, type Size } from './image/image.ts';
export { type Photograph, type Source } from './image/photograph.ts';
export type { RasterReader } from './image/raster.ts';
export { describeFile, readPhotograph, type NamedBytes } from './pipeline/read-photograph.ts';
export { PRODUCT, RESEARCH_NOTICE } from './product.ts';

export { findFieldOfView, type FieldOfView } from './image/field-of-view.ts';
export { checkNetwork } from './inference/check.ts';
export { MODELS, provenanceOf, type Backend, type ModelName, type Provenance } from './inference/models.ts';
export { networkOf, type Network } from './inference/network.ts';
export { masksOf, predict, prepare, type Prediction } from './inference/prediction.ts';

export { analyseConnectivity, type Connectivity, type ConnectivityMetrics } from './graph/connectivity.ts';
export { describeTrees, toGraphMl, type VesselTrees } from './graph/describe-trees.ts';
export { buildVesselGraph, type VesselGraph } from './graph/vessel-graph.ts';
export { repairMasks, type Repair } from './repair/repair.ts';

export { type Disc } from './image/geometry.ts';
export { findLandmarks, type Landmarks } from './inference/landmarks.ts';
export { measureVessels, type MeasureInput, type Measurements } from './measure/measure.ts';
export type { Measurement } from './measure/measurement.ts';
export { assessQuality, requireRetina, type Quality } from './quality/quality.ts';
export { reportPage } from './report/page.ts';
export { measurementJson, measurementRow } from './report/rows.ts';

export { readSeg } from './dicom/read-seg.ts';
export { writeSeg } from './dicom/write-seg.ts';
export { writeSr } from './dicom/write-sr.ts';
export { writePhotograph, type DicomFile } from './dicom/write.ts';
export { masksOfReading, type Reading } from './reading/reading.ts';
export { readReading, writeReadingSeg } from './dicom/reading.ts';

export type { Header } from './image/photograph.ts';

export { labelsFromMasks, masksFromLabels, type LabelValues } from './evaluation/labels.ts';
export { compareMasks, METRICS, type Metric, type Scores } from './evaluation/metrics.ts';
export { scoreMasks, type PictureScores } from './evaluation/score.ts';
export { differenceOf, summarise, type Summary } from './evaluation/summary.ts';
