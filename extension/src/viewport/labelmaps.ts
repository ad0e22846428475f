import type { Types } from '@cornerstonejs/core';
import type { Rgb } from '../../../src/classes';
import type { Photograph } from '../../../src/photograph';
import { textureOf, toTexture } from '../ohif/texture';
import type { Cornerstone } from '../ohif/types';

/** One Cornerstone labelmap. A crossing is in two of them, which one labelmap could not hold. */
export interface Layer {
  key: string;
  /** The same for as long as the pixels are. */
  content: string;
  /** On the photograph's grid. */
  labels(): Uint8Array;
  /** Of labels 1, 2 and so on. */
  colours: Rgb[];
  opacity: number;
  isOutlined: boolean;
}

interface Shown {
  id: string;
  labels: Uint8Array;
  lutIndex: number;
  content: string;
  look?: string;
}

let nextId = 0;

/** Keeps one viewport's labelmaps the same as a list of layers. */
export class Labelmaps {
  private readonly shown = new Map<string, Shown>();

  constructor(
    private readonly libraries: Cornerstone,
    private readonly viewportId: string,
    private readonly imageId: string,
    private readonly photograph: Photograph,
  ) {}

  show(layers: Layer[]): void {
    const { segmentation, Enums } = this.libraries.cornerstoneTools;
    for (const [key, shown] of this.shown) if (!layers.some((layer) => layer.key === key)) this.remove(key, shown);
    for (const layer of layers) {
      const shown = this.shown.get(layer.key) ?? this.add(layer);
      if (shown.content !== layer.content) {
        shown.content = layer.content;
        shown.labels.set(toTexture(layer.labels(), this.photograph));
        segmentation.triggerSegmentationEvents.triggerSegmentationDataModified(shown.id);
      }
      const look = JSON.stringify([layer.colours, layer.opacity, layer.isOutlined]);
      if (shown.look === look) continue;
      shown.look = look;
      // The table is changed in place, as setting each colour would upload the labelmap each time.
      segmentation.state
        .getColorLUT(shown.lutIndex)
        ?.splice(1, layer.colours.length, ...layer.colours.map((colour): Types.Color => [...colour, 255]));
      const [fill, outline] = layer.isOutlined ? [0, layer.opacity] : [layer.opacity, 0];
      segmentation.config.style.setStyle(
        { viewportId: this.viewportId, segmentationId: shown.id, type: Enums.SegmentationRepresentations.Labelmap },
        {
          ...{
            renderFill: true,
            fillAlpha: fill,
            renderOutline: outline > 0,
            outlineOpacity: outline,
            outlineWidth: 1,
          },
          ...{
            renderFillInactive: true,
            fillAlphaInactive: fill,
            renderOutlineInactive: outline > 0,
            outlineOpacityInactive: outline,
            outlineWidthInactive: 1,
          },
        },
      );
    }
  }

  private add(layer: Layer): Shown {
    const { key, content, colours } = layer;
    const { cornerstone, cornerstoneTools } = this.libraries;
    const { segmentation, Enums } = cornerstoneTools;
    const { width, height, spacing } = textureOf(this.photograph);
    const id = `retinal-vessels:${key}-${nextId++}`;
    const labels = toTexture(layer.labels(), this.photograph).slice();
    cornerstone.imageLoader.createAndCacheLocalImage(id, {
      scalarData: labels,
      dimensions: [width, height],
      spacing,
      targetBuffer: { type: 'Uint8Array' },
      referencedImageId: this.imageId,
    });
    cornerstone.utilities.genericMetadataProvider.add(id, {
      type: 'generalSeriesModule',
      metadata: { modality: 'SEG' },
    });
    const segments = Object.fromEntries(colours.map((_, i) => [i + 1, { label: key }]));
    const data = { imageIds: [id], referencedImageIds: [this.imageId] };
    // Without the event, OHIF adds no thumbnail for each labelmap.
    segmentation.addSegmentations(
      [
        {
          segmentationId: id,
          representation: { type: Enums.SegmentationRepresentations.Labelmap, data },
          config: { label: key, segments },
        },
      ],
      true,
    );
    const lutIndex = segmentation.config.color.addColorLUT([[0, 0, 0, 0]]);
    segmentation.addLabelmapRepresentationToViewport(this.viewportId, [
      { segmentationId: id, config: { colorLUTOrIndex: lutIndex } },
    ]);
    const shown = { id, labels, lutIndex, content };
    this.shown.set(key, shown);
    return shown;
  }

  private remove(key: string, { id, lutIndex }: Shown): void {
    const { cornerstone, cornerstoneTools } = this.libraries;
    const { segmentation } = cornerstoneTools;
    this.shown.delete(key);
    if (segmentation.state.getSegmentation(id)) segmentation.removeSegmentation(id);
    segmentation.state.removeColorLUT(lutIndex);
    if (cornerstone.cache.getImageLoadObject(id)) cornerstone.cache.removeImageLoadObject(id, { force: true });
  }
}
