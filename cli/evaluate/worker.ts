import type { VesselMasks } from '../../src/classes';
import { InputError, messageOf } from '../../src/errors';
import { masksFromLabels, type LabelValues } from '../../src/evaluation/labels';
import { scoreMasks, type PictureScores } from '../../src/evaluation/score';
import { readInput } from '../platform/files';
import { serve } from '../platform/pool';
import { sharpReader } from '../platform/raster';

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
