import type { VesselMasks } from '../../src/classes';
import { InputError, messageOf } from '../../src/errors';
import { scoreMasks, type PictureScores } from '../../src/evaluation/score';
import { openMasks } from '../platform/files';

export interface ScoringTask {
  reference: string;
  predictions: string[];
  size?: number;
}

async function read(file: string): Promise<VesselMasks> {
  try {
    return await openMasks(file);
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`, { cause: error });
  }
}

export default async function score({ reference, predictions, size }: ScoringTask): Promise<PictureScores[]> {
  const [truth, ...predicted] = await Promise.all([reference, ...predictions].map(read));
  return predicted.map((masks) => scoreMasks(masks, truth, size));
}
