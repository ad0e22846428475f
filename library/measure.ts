import { measureVessels, type MeasureInput, type Measurements } from '../src/measure/measure.ts';
import { measureInputOf } from '../src/reading/reading.ts';
import type { Segmentation } from './segmenter.ts';

export type MeasureOptions = Pick<MeasureInput, 'micronsPerPixel' | 'measureAnyway' | 'graphs'>;

/** Measures a segmentation with its photograph's spacing, side and quality. */
export function measureSegmentation(segmentation: Segmentation, options: MeasureOptions = {}): Measurements {
  const { reading, masks, landmarks, quality } = segmentation;
  return measureVessels({ ...measureInputOf(reading), masks, landmarks, quality, ...options });
}
