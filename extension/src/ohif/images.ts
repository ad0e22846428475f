import type { Types } from '@cornerstonejs/core';
import type { Texture } from './texture.ts';
import type { Cornerstone } from './types.ts';

export type Grid = Omit<Texture, 'step'>;

const interpretationOf = (samples: number): string => (samples === 3 ? 'RGB' : 'MONOCHROME2');

/** The metadata by which Cornerstone lays out a photograph, or a labelmap on it. */
export function gridModules({ width: columns, height: rows, spacing }: Grid, samples: number): Record<string, object> {
  const [columnPixelSpacing, rowPixelSpacing] = spacing;
  return {
    imagePixelModule: {
      ...{ rows, columns, samplesPerPixel: samples, photometricInterpretation: interpretationOf(samples) },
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

/** A Cornerstone image of one or three bytes a pixel. Cornerstone's own maker would search every pixel for the range. */
export function imageOf(
  { utilities }: Cornerstone['cornerstone'],
  imageId: string,
  grid: Grid,
  data: Uint8Array,
): Types.IImage {
  const { width, height, spacing } = grid;
  const numberOfComponents = data.length / (width * height);
  return {
    ...{ imageId, width, height, columns: width, rows: height, sizeInBytes: data.length, dataType: 'Uint8Array' },
    ...{ color: numberOfComponents === 3, rgba: false, invert: false, numberOfComponents },
    ...{ minPixelValue: 0, maxPixelValue: 255, slope: 1, intercept: 0, windowCenter: 128, windowWidth: 256 },
    photometricInterpretation: interpretationOf(numberOfComponents),
    columnPixelSpacing: spacing[0],
    rowPixelSpacing: spacing[1],
    getPixelData: () => data,
    voxelManager: utilities.VoxelManager.createImageVoxelManager({
      width,
      height,
      scalarData: data,
      numberOfComponents,
    }),
  } as unknown as Types.IImage;
}

type ImageData = Types.IImageData['imageData'];

export function imageDataOf({ actor }: Types.ActorEntry): ImageData | undefined {
  return actor.getMapper()?.getInputData() as ImageData | undefined;
}

/** Otherwise vtk.js searches every channel for its range before the first frame: half a second at 8 megapixels. */
export function declareByteRanges(actors: Types.ActorEntry[]): void {
  for (const scalars of actors.flatMap((entry) => imageDataOf(entry)?.getPointData().getScalars() ?? [])) {
    // The one past the last stands for the length of the colour's vector.
    for (let channel = 0; channel <= scalars.getNumberOfComponents(); channel++) {
      scalars.setRange({ min: 0, max: 255 }, channel);
    }
  }
}
