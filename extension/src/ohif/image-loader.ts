import { decoded } from '../store/decoding.ts';
import type { PhotographState } from '../store/state.ts';
import { IMAGE_SCHEME, type Store } from '../store/store.ts';
import { gridModules, imageOf, type Grid } from './images.ts';
import { textureOf, toTexture } from './texture.ts';
import type { Cornerstone } from './types.ts';

/** Above OHIF's own provider. */
const PRIORITY = 10_000;

/** Cornerstone shows the very pixels that the networks get, decoded once by the core. */
export function registerImageLoader({ cornerstone }: Cornerstone, store: Store): void {
  cornerstone.imageLoader.registerImageLoader(IMAGE_SCHEME, (imageId: string) => ({
    promise: decoded(store, imageId).then(({ photograph }) =>
      imageOf(cornerstone, imageId, textureOf(photograph), toTexture(photograph.image.data, photograph)),
    ),
  }));
  cornerstone.metaData.addProvider((type: string, imageId: unknown) => {
    const state = typeof imageId === 'string' ? store.find(imageId) : undefined;
    return state && metadataOf(state)[type];
  }, PRIORITY);
}

function metadataOf({ instance, photograph }: PhotographState): Record<string, object | undefined> {
  const grid: Grid = photograph
    ? textureOf(photograph)
    : { width: instance.Columns ?? 0, height: instance.Rows ?? 0, spacing: [1, 1] };
  return {
    instance,
    generalSeriesModule: { modality: instance.Modality, seriesInstanceUID: instance.SeriesInstanceUID },
    generalImageModule: { sopInstanceUID: instance.SOPInstanceUID, instanceNumber: instance.InstanceNumber },
    ...gridModules(grid, 3),
  };
}
