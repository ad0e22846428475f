import type { VesselMasks } from '../src/classes';
import { findLandmarks, type Landmarks } from '../src/measure/landmarks';
import type { Photograph } from '../src/photograph';
import { assessQuality, requireRetina, type Quality } from '../src/quality/quality';
import { repairMasks, type Repair } from '../src/repair/repair';
import type { Provenance } from '../src/segmentation/models';
import { masksOf, predict, prepare, type Prediction } from '../src/segmentation/prediction';
import { loadNetwork } from './platform/load-network';
import { modelPath, resolveModel, type Model } from './platform/model';

export interface SegmenterOptions {
  /** `tffm` (the default), `baseline` or the path of an ONNX file. */
  model?: string;
  /** By default, one for each core. */
  threads?: number;
}

export interface SegmentOptions {
  /** On by default. */
  repair?: boolean;
  /** Called as each stage ends. */
  onStage?(stage: 'prepare' | 'network' | 'masks' | 'landmarks and quality' | 'repair'): void;
}

export interface Segmentation {
  photograph: Photograph;
  /** At the photograph's own size. */
  masks: VesselMasks;
  prediction: Prediction;
  landmarks: Landmarks;
  quality: Quality;
  /** What `masks` has that the network's plain output does not. */
  repairs: Repair[];
  provenance: Provenance;
}

export interface Segmenter {
  model: Model;
  /** Throws an InputError for a picture that is blank or shows no retina. The networks block the calling thread. */
  segment(photograph: Photograph, options?: SegmentOptions): Promise<Segmentation>;
}

/** Loads the networks once, for any number of photographs. */
export async function createSegmenter({ model: choice = 'tffm', threads }: SegmenterOptions = {}): Promise<Segmenter> {
  const model = resolveModel(choice);
  const network = await loadNetwork(model.file, threads);
  const discNetwork = await loadNetwork(modelPath('disc'), threads);
  return {
    model,
    async segment(photograph, { repair = true, onStage } = {}) {
      const { image } = photograph;
      const prepared = prepare(image, network.side);
      onStage?.('prepare');
      const prediction = await predict(prepared, network);
      onStage?.('network');
      const plain = masksOf(prediction);
      onStage?.('masks');
      const landmarks = await findLandmarks(image, prediction.field, discNetwork);
      const quality = assessQuality({ image, prediction, landmarks });
      // The test for a retina reads the network's confidence, and its limits were set on ours.
      if (model.isShipped) requireRetina(quality);
      onStage?.('landmarks and quality');
      const { masks, repairs } = repair
        ? repairMasks(prediction, plain, landmarks.disc)
        : { masks: plain, repairs: [] };
      onStage?.('repair');
      const provenance = { ...model.provenance, isRepaired: repair };
      return { photograph, masks, prediction, landmarks, quality, repairs, provenance };
    },
  };
}
