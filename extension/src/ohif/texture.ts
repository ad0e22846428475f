import type { Photograph } from '../../../src/image/photograph.ts';

/** The grid on which Cornerstone draws a photograph and its labelmaps. */
export interface Texture {
  width: number;
  height: number;
  /** 1, unless the photograph is wider than the GPU's largest texture, which would draw as black. */
  step: number;
  /** In world units, which are the photograph's columns, so that nothing can mistake them for millimetres. */
  spacing: [column: number, row: number];
}

let maxSide: number | undefined;

function maxTextureSide(): number {
  const context = new OffscreenCanvas(1, 1).getContext('webgl2');
  const side = (context?.getParameter(context.MAX_TEXTURE_SIZE) as number | undefined) ?? Infinity;
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return side;
}

export function rowSpacingOf({ image }: Photograph): number {
  return 1 / (image.aspect ?? 1);
}

export function textureOf(photograph: Photograph): Texture {
  const { width, height } = photograph.image;
  const step = Math.max(1, Math.ceil(Math.max(width, height) / (maxSide ??= maxTextureSide())));
  return {
    width: Math.ceil(width / step),
    height: Math.ceil(height / step),
    step,
    spacing: [step, step * rowSpacingOf(photograph)],
  };
}

/** Values on the photograph's grid, of one or three bytes a pixel, on its texture's. */
export function toTexture(values: Uint8Array, photograph: Photograph): Uint8Array {
  const { width, height, step } = textureOf(photograph);
  if (step === 1) return values;
  const { image } = photograph;
  const channels = values.length / (image.width * image.height);
  const sampled = new Uint8Array(width * height * channels);
  for (let y = 0, to = 0; y < image.height; y += step) {
    for (let x = 0; x < image.width; x += step) {
      for (let channel = 0; channel < channels; channel++)
        sampled[to++] = values[(y * image.width + x) * channels + channel];
    }
  }
  return sampled;
}
