import type { RgbImage } from '../../../src/image/image.ts';

/** A JPEG data URL of at most the given side, for thumbnails and the report. */
export async function encodePicture({ width, height, data }: RgbImage, side: number): Promise<string> {
  const step = Math.max(1, Math.floor(Math.max(width, height) / side / 2));
  const sampled = new ImageData(Math.ceil(width / step), Math.ceil(height / step));
  for (let y = 0, to = 0; y < height; y += step) {
    for (let x = 0; x < width; x += step, to += 4) {
      const from = (y * width + x) * 3;
      sampled.data[to] = data[from];
      sampled.data[to + 1] = data[from + 1];
      sampled.data[to + 2] = data[from + 2];
      sampled.data[to + 3] = 255;
    }
  }
  const scale = Math.min(1, side / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const bitmap = await createImageBitmap(sampled, {
    resizeWidth: canvas.width,
    resizeHeight: canvas.height,
    resizeQuality: 'high',
  });
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
  const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(jpeg);
  });
}
