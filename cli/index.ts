// The library for Node: the pure library, with files and onnxruntime-node.
export * from '../src/index.ts';
export { evaluateFolders, type EvaluateOptions, type Evaluation } from './evaluate/evaluate.ts';
export { openMasks, openPhotograph } from './platform/files.ts';
export { encodePng } from './platform/encode.ts';
export { sharpReader } from './platform/raster.ts';
export { measureSegmentation, type MeasureOptions } from './segment/outputs.ts';
export {
  createSegmenter,
  type Segmentation,
  type Segmenter,
  type SegmenterOptions,
  type SegmentOptions,
} from './segmenter.ts';
