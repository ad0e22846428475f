import type { Types } from '@cornerstonejs/core';
import type { Rgb } from '../../../src/image/classes.ts';
import type { Photograph } from '../../../src/image/photograph.ts';
import { gridModules, imageDataOf, imageOf } from '../ohif/images.ts';
import { textureOf, toTexture } from '../ohif/texture.ts';
import type { Cornerstone } from '../ohif/types.ts';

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
  image: Types.IImage;
  lutIndex: number;
  content: string;
  look?: string;
}

let nextId = 0;

/** Keeps one viewport's labelmaps the same as a list of layers. */
export class Labelmaps {
  private readonly libraries: Cornerstone;
  private readonly viewportId: string;
  private readonly imageId: string;
  private readonly photograph: Photograph;
  private readonly shown = new Map<string, Shown>();

  constructor(libraries: Cornerstone, viewportId: string, imageId: string, photograph: Photograph) {
    this.libraries = libraries;
    this.viewportId = viewportId;
    this.imageId = imageId;
    this.photograph = photograph;
  }

  // Each of Cornerstone's change events uploads every labelmap again and draws a frame, so this avoids them.
  show(layers: Layer[]): void {
    for (const [key, shown] of this.shown) if (!layers.some((layer) => layer.key === key)) this.remove(key, shown);
    let isRestyled = false;
    for (const layer of layers) {
      const shown = this.shown.get(layer.key) ?? this.add(layer);
      if (shown.content !== layer.content) this.refill(shown, layer);
      const look = JSON.stringify([layer.colours, layer.opacity, layer.isOutlined]);
      if (shown.look === look) continue;
      isRestyled ||= shown.look !== undefined;
      shown.look = look;
      this.restyle(shown, layer);
    }
    if (isRestyled) this.libraries.cornerstoneTools.utilities.segmentation.triggerSegmentationRender(this.viewportId);
  }

  /** It shares the layer's labels, which Cornerstone only reads. */
  private imageFor(id: string, layer: Layer): Types.IImage {
    const labels = toTexture(layer.labels(), this.photograph);
    const image = imageOf(this.libraries.cornerstone, id, textureOf(this.photograph), labels);
    return { ...image, referencedImageId: this.imageId };
  }

  private refill(shown: Shown, layer: Layer): void {
    const { getEnabledElementByViewportId, utilities } = this.libraries.cornerstone;
    shown.content = layer.content;
    Object.assign(shown.image, this.imageFor(shown.id, layer));
    const viewport = getEnabledElementByViewportId(this.viewportId)?.viewport;
    const actor = viewport?.getActors().find(({ referencedId }) => referencedId === shown.id);
    const imageData = actor && imageDataOf(actor);
    if (imageData) utilities.updateVTKImageDataWithCornerstoneImage(imageData, shown.image);
    viewport?.render();
  }

  private restyle({ id, lutIndex }: Shown, { colours, opacity, isOutlined }: Layer): void {
    const { segmentation, Enums } = this.libraries.cornerstoneTools;
    segmentation.state
      .getColorLUT(lutIndex)
      ?.splice(1, colours.length, ...colours.map((colour): Types.Color => [...colour, 255]));
    const [fill, outline] = isOutlined ? [0, opacity] : [opacity, 0];
    segmentation.segmentationStyle.setStyle(
      { viewportId: this.viewportId, segmentationId: id, type: Enums.SegmentationRepresentations.Labelmap },
      {
        ...{ renderFill: true, fillAlpha: fill, renderFillInactive: true, fillAlphaInactive: fill },
        ...{ renderOutline: outline > 0, outlineOpacity: outline, outlineWidth: 1 },
        ...{ renderOutlineInactive: outline > 0, outlineOpacityInactive: outline, outlineWidthInactive: 1 },
      },
    );
  }

  private add(layer: Layer): Shown {
    const { key, content, colours } = layer;
    const { cornerstone, cornerstoneTools } = this.libraries;
    const { segmentation, Enums } = cornerstoneTools;
    const id = `retinal-vessels:${key}-${nextId++}`;
    const modules = { ...gridModules(textureOf(this.photograph), 1), generalSeriesModule: { modality: 'SEG' } };
    for (const [type, metadata] of Object.entries(modules)) {
      cornerstone.utilities.genericMetadataProvider.add(id, { type, metadata });
    }
    const image = this.imageFor(id, layer);
    cornerstone.cache.putImageSync(id, image);
    const segments = Object.fromEntries(colours.map((_, i) => [i + 1, { label: key, active: i === 0 }]));
    const type = Enums.SegmentationRepresentations.Labelmap;
    const data = { imageIds: [id], referencedImageIds: [this.imageId] };
    // Without the event, OHIF adds no thumbnail for each labelmap.
    segmentation.addSegmentations(
      [{ segmentationId: id, representation: { type, data }, config: { label: key, segments } }],
      true,
    );
    const lutIndex = segmentation.config.color.addColorLUT([[0, 0, 0, 0]]);
    segmentation.defaultSegmentationStateManager.addSegmentationRepresentation(this.viewportId, id, type, {
      colorLUTIndex: lutIndex,
    });
    const shown = { id, image, lutIndex, content };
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
