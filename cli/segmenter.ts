import type { VesselMasks } from '../src/classes';
import type { Photograph } from '../src/photograph';
import type { Provenance } from '../src/segmentation/models';
import { masksOf, predict, prepare, type Prediction } from '../src/segmentation/prediction';
import { loadNetwork } from './platform/load-network';
import { resolveModel, type Model } from './platform/model';

export interface Segmentation {
  photograph: Photograph;
  prediction: Prediction;
  masks: VesselMasks;
  provenance: Provenance;
}

export interface Segmenter {
  model: Model;
  segment(photograph: Photograph): Promise<Segmentation>;
}

export async function createSegmenter(options: { model?: string; threads?: number } = {}): Promise<Segmenter> {
  const model = resolveModel(options.model ?? 'tffm');
  const network = await loadNetwork(model.file, options.threads);
  return {
    model,
    async segment(photograph) {
      const prediction = await predict(prepare(photograph.image, network.side), network);
      return { photograph, prediction, masks: masksOf(prediction), provenance: model.provenance };
    },
  };
}
