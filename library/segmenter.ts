import { requireFitForNetworks } from '../src/dicom/suitability.ts';
import type { VesselMasks } from '../src/image/classes.ts';
import type { Photograph } from '../src/image/photograph.ts';
import { findLandmarks, type Landmarks } from '../src/inference/landmarks.ts';
import type { Provenance } from '../src/inference/models.ts';
import { prepare, type Prediction } from '../src/inference/prediction.ts';
import { readingStartOf, runPipeline, type Stage } from '../src/pipeline/pipeline.ts';
import type { Quality } from '../src/quality/quality.ts';
import { newReading, provenanceOfReading, type Reading } from '../src/reading/reading.ts';
import type { Repair } from '../src/repair/repair.ts';
import { loadNetwork } from './load-network.ts';
import { modelPath, resolveModel, type Model } from './model.ts';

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
  onStage?(stage: Stage): void;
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
  /** The same as one plain value, from which every output follows. */
  reading: Reading;
}

export interface Segmenter {
  model: Model;
  /** Throws an InputError for a picture that is not of one ordinary retina. The networks block the calling thread. */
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
      requireFitForNetworks(photograph.header);
      const { image } = photograph;
      const prepared = prepare(image, network.side);
      onStage?.('prepare');
      const output = await runPipeline({
        ...{ image, prepared, network, isShipped: model.isShipped, repair, onStage },
        landmarks: () => findLandmarks(image, prepared.field, discNetwork),
      });
      const provenance = { ...model.provenance, backend: network.backend };
      const reading = newReading({ source: photograph, provenance, ...readingStartOf(output, repair) });
      const { masks, prediction, landmarks, quality, repairs } = output;
      return {
        photograph,
        masks,
        prediction,
        landmarks,
        quality,
        repairs,
        provenance: provenanceOfReading(reading),
        reading,
      };
    },
  };
}
