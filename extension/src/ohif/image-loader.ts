import type { Types } from '@cornerstonejs/core';
import type { Photograph } from '../../../src/photograph';
import { IMAGE_SCHEME, type Reading } from '../reading/reading';
import { textureOf, toTexture } from './texture';
import type { Cornerstone } from './types';

/** Above OHIF's own provider. */
const PRIORITY = 10_000;

/** Cornerstone shows the very pixels that the networks get, decoded once by the core. */
export function registerImageLoader(
  { cornerstone }: Cornerstone,
  readingOf: (imageId: string) => Reading | undefined,
): void {
  cornerstone.imageLoader.registerImageLoader(IMAGE_SCHEME, (imageId: string) => ({
    promise: (readingOf(imageId)?.open() ?? Promise.reject(new Error(`${imageId} is not open.`))).then((photograph) =>
      imageOf(photograph, imageId, cornerstone),
    ),
  }));
  cornerstone.metaData.addProvider((type: string, imageId: unknown) => {
    const reading = typeof imageId === 'string' ? readingOf(imageId) : undefined;
    return reading && metadataOf(reading)[type];
  }, PRIORITY);
}

function metadataOf({ instance, photograph }: Reading): Record<string, object | undefined> {
  const {
    width: columns = instance.Columns,
    height: rows = instance.Rows,
    spacing = [1, 1],
  } = photograph ? textureOf(photograph) : {};
  const [columnPixelSpacing, rowPixelSpacing] = spacing;
  return {
    instance,
    generalSeriesModule: { modality: instance.Modality, seriesInstanceUID: instance.SeriesInstanceUID },
    generalImageModule: { sopInstanceUID: instance.SOPInstanceUID, instanceNumber: instance.InstanceNumber },
    imagePixelModule: {
      ...{ rows, columns, samplesPerPixel: 3, photometricInterpretation: 'RGB' },
      ...{ bitsAllocated: 8, bitsStored: 8, highBit: 7, pixelRepresentation: 0 },
    },
    imagePlaneModule: {
      ...{ rows, columns, rowPixelSpacing, columnPixelSpacing, rowCosines: [1, 0, 0], columnCosines: [0, 1, 0] },
      imagePositionPatient: [0, 0, 0],
      // These keep OHIF from labelling the edges with patient directions.
      ...{ usingDefaultValues: true, isDefaultValueSetForRowCosine: true, isDefaultValueSetForColumnCosine: true },
    },
  };
}

function imageOf(photograph: Photograph, imageId: string, { utilities }: Cornerstone['cornerstone']): Types.IImage {
  const { width, height, spacing } = textureOf(photograph);
  const data = toTexture(photograph.image.data, photograph);
  return {
    ...{ imageId, width, height, columns: width, rows: height, sizeInBytes: data.length, dataType: 'Uint8Array' },
    ...{ color: true, rgba: false, invert: false, numberOfComponents: 3, photometricInterpretation: 'RGB' },
    ...{ minPixelValue: 0, maxPixelValue: 255, slope: 1, intercept: 0, windowCenter: 128, windowWidth: 256 },
    columnPixelSpacing: spacing[0],
    rowPixelSpacing: spacing[1],
    getPixelData: () => data,
    voxelManager: utilities.VoxelManager.createImageVoxelManager({
      width,
      height,
      scalarData: data,
      numberOfComponents: 3,
    }),
  } as unknown as Types.IImage;
}
