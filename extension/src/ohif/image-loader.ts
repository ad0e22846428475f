import { IMAGE_SCHEME, type Reading } from '../reading/reading.ts';
import { gridModules, imageOf, type Grid } from './images.ts';
import { textureOf, toTexture } from './texture.ts';
import type { Cornerstone } from './types.ts';

/** Above OHIF's own provider. */
const PRIORITY = 10_000;

/** Cornerstone shows the very pixels that the networks get, decoded once by the core. */
export function registerImageLoader(
  { cornerstone }: Cornerstone,
  readingOf: (imageId: string) => Reading | undefined,
): void {
  cornerstone.imageLoader.registerImageLoader(IMAGE_SCHEME, (imageId: string) => ({
    promise: (readingOf(imageId)?.open() ?? Promise.reject(new Error(`${imageId} is not open.`))).then((photograph) =>
      imageOf(cornerstone, imageId, textureOf(photograph), toTexture(photograph.image.data, photograph)),
    ),
  }));
  cornerstone.metaData.addProvider((type: string, imageId: unknown) => {
    const reading = typeof imageId === 'string' ? readingOf(imageId) : undefined;
    return reading && metadataOf(reading)[type];
  }, PRIORITY);
}

function metadataOf({ instance, photograph }: Reading): Record<string, object | undefined> {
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
