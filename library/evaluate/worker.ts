import { InputError, messageOf } from '../../src/errors.ts';
import { masksFromLabels, type LabelValues } from '../../src/evaluation/labels.ts';
import { scoreMasks, type PictureScores } from '../../src/evaluation/score.ts';
import type { VesselMasks } from '../../src/image/classes.ts';
import { readInput } from '../files.ts';
import { serve } from '../pool.ts';
import { sharpReader } from '../raster.ts';

export interface ScoringTask {
  reference: string;
  predictions: string[];
  size?: number;
  labels?: LabelValues;
}

async function read(file: string, labels?: LabelValues): Promise<VesselMasks> {
  const { bytes } = await readInput(file);
  try {
    return masksFromLabels(await sharpReader.decode(bytes), labels);
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`, { cause: error });
  }
}

async function score({ reference, predictions, size, labels }: ScoringTask): Promise<PictureScores[]> {
  const [truth, ...predicted] = await Promise.all([reference, ...predictions].map((file) => read(file, labels)));
  return predicted.map((masks) => scoreMasks(masks, truth, size));
}

serve({ score });
