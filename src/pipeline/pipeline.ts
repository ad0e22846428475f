import type { VesselMasks } from '../image/classes.ts';
import { mapClasses } from '../image/classes.ts';
import { findRuns } from '../image/components.ts';
import type { RgbImage } from '../image/image.ts';
import type { Landmarks } from '../inference/landmarks.ts';
import type { Network } from '../inference/network.ts';
import { masksOf, predict, type Prediction, type PreparedPhotograph } from '../inference/prediction.ts';
import { assessQuality, requireRetina, type Quality } from '../quality/quality.ts';
import type { Reading } from '../reading/reading.ts';
import { repairMasks, type Proposal } from '../repair/repair.ts';

export type Stage = 'prepare' | 'network' | 'masks' | 'landmarks and quality' | 'repair';

export interface PipelineInput {
  image: RgbImage;
  prepared: PreparedPhotograph;
  network: Network;
  landmarks(): Landmarks | Promise<Landmarks>;
  /** The test for a retina reads the network's confidence, and its limits were set on the shipped ones. */
  isShipped: boolean;
  repair: boolean;
  /** Called as each stage ends. */
  onStage?(stage: Stage): void;
}

export interface PipelineOutput extends Proposal {
  prediction: Prediction;
  plain: VesselMasks;
  /** With the repairs applied. */
  masks: VesselMasks;
  landmarks: Landmarks;
  quality: Quality;
}

/** What a run gives to a new reading. */
export function readingStartOf(
  { prediction, plain, landmarks, quality, repairs, doubts }: PipelineOutput,
  isRepaired: boolean,
) {
  return {
    field: prediction.field,
    startingMasks: mapClasses(plain, findRuns),
    proposal: isRepaired ? { repairs, doubts } : undefined,
    findings: { landmarks, quality },
  } satisfies Partial<Reading>;
}

/** From a prepared photograph to its masks, for the viewer and the command line alike. */
export async function runPipeline(input: PipelineInput): Promise<PipelineOutput> {
  const { image, onStage } = input;
  const prediction = await predict(input.prepared, input.network);
  onStage?.('network');
  const plain = masksOf(prediction);
  onStage?.('masks');
  const landmarks = await input.landmarks();
  const quality = assessQuality({ image, prediction, landmarks });
  if (input.isShipped) requireRetina(quality);
  onStage?.('landmarks and quality');
  const repaired = input.repair
    ? repairMasks(prediction, plain, landmarks.disc)
    : { masks: plain, repairs: [], doubts: [] };
  onStage?.('repair');
  return { prediction, plain, landmarks, quality, ...repaired };
}
