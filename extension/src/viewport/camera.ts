import type { Types } from '@cornerstonejs/core';
import type { Point } from '../../../src/image/image.ts';
import type { Photograph } from '../../../src/image/photograph.ts';
import { rowSpacingOf } from '../ohif/texture.ts';

/** Where the reader is looking, in a form that holds for a viewport of any size. */
export interface Outlook {
  camera: Types.ICamera;
  /** Against the whole photograph. */
  zoom: number;
  voiRange?: Types.VOIRange;
}

export function outlookOf(viewport: Types.IStackViewport): Outlook {
  return { camera: viewport.getCamera(), zoom: viewport.getZoom(), voiRange: viewport.getProperties().voiRange };
}

export function applyOutlook(viewport: Types.IStackViewport, { camera, zoom, voiRange }: Outlook): void {
  const { flipHorizontal, flipVertical, ...place } = camera;
  viewport.resetCamera();
  const { parallelScale: whole = 1 } = viewport.getCamera();
  viewport.setCamera({ flipHorizontal, flipVertical });
  viewport.setCamera({ ...place, parallelScale: whole / zoom });
  if (voiRange) viewport.setProperties({ voiRange });
  viewport.render();
}

/** From the photograph's pixels to the viewport's CSS pixels. */
export function canvasTransform(viewport: Types.IStackViewport, photograph: Photograph): DOMMatrix {
  // A long base line keeps single-precision rounding out of the scale.
  const span = photograph.image.width;
  const [origin, right, down] = [
    [0, 0],
    [span, 0],
    [0, span * rowSpacingOf(photograph)],
  ].map(([x, y]) => viewport.worldToCanvas([x, y, 0]));
  const axes = [right, down].flatMap(([x, y]) => [(x - origin[0]) / span, (y - origin[1]) / span]);
  return new DOMMatrix([...axes, ...origin]);
}

/** Puts a pixel in the middle, and zooms in until at most this share of the photograph's height shows. */
export function lookAt(
  viewport: Types.IStackViewport,
  photograph: Photograph,
  { x, y }: Point,
  share = Infinity,
): void {
  const { focalPoint, position, parallelScale = Infinity } = viewport.getCamera();
  if (!focalPoint || !position) return;
  const row = y * rowSpacingOf(photograph);
  viewport.setCamera({
    focalPoint: [x, row, focalPoint[2]],
    position: [x, row, position[2]],
    parallelScale: Math.min(parallelScale, (share * photograph.image.height) / 2),
  });
  viewport.render();
}
