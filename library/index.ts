// The library for Node: the pure library, with files and onnxruntime-node.
export * from '../src/index.ts';
export { encodePng } from './encode.ts';
export { evaluateFolders, type EvaluateOptions, type Evaluation } from './evaluate/evaluate.ts';
export { openMasks, openPhotograph } from './files.ts';
export { measureSegmentation, type MeasureOptions } from './measure.ts';
export { sharpReader } from './raster.ts';
export {
  createSegmenter,
  type Segmentation,
  type Segmenter,
  type SegmenterOptions,
  type SegmentOptions,
} from './segmenter.ts';
