import { measureVessels, type MeasureInput, type Measurements } from '../src/measure/measure.ts';
import type { Segmentation } from './segmenter.ts';

export type MeasureOptions = Pick<MeasureInput, 'micronsPerPixel' | 'measureAnyway' | 'graphs'>;

/** Measures a segmentation with its photograph's spacing, side and quality. */
export function measureSegmentation(segmentation: Segmentation, options: MeasureOptions = {}): Measurements {
  const { photograph, masks, prediction, landmarks, quality } = segmentation;
  const { PixelSpacing: pixelSpacing, ImageLaterality: taggedSide } = photograph.header;
  return measureVessels({ ...options, masks, field: prediction.field, landmarks, quality, pixelSpacing, taggedSide });
}
