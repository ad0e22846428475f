// The library for Node: the pure library, with files and onnxruntime-node.
export * from '../src/index';
export { evaluateFolders, type EvaluateOptions, type Evaluation } from './evaluate/evaluate';
export { openMasks, openPhotograph } from './platform/files';
export { encodePng } from './platform/encode';
export { sharpReader } from './platform/raster';
export { measureSegmentation, type MeasureOptions } from './segment/outputs';
export {
  createSegmenter,
  type Segmentation,
  type Segmenter,
  type SegmenterOptions,
  type SegmentOptions,
} from './segmenter';
