import sharp from 'sharp';
import { CLASS_COLOURS, classEntries, type Rgb, type VesselMasks } from '../../src/image/classes.ts';
import type { RgbImage } from '../../src/image/image.ts';
import type { Repair } from '../../src/repair/repair.ts';

const CROSSING: Rgb = [60, 230, 90];
const BRIDGE: Rgb = [255, 235, 60];
const DIMMED = 0.35;
const SIDE = 900;

/** Masks over the dimmed photograph, with bridges in a colour of their own. */
export async function savePicture(file: string, image: RgbImage, masks: VesselMasks, repairs: Repair[]): Promise<void> {
  const data = image.data.map((value) => value * DIMMED);
  for (const [name, mask] of classEntries(masks)) {
    mask.data.forEach((isSet, pixel) => {
      if (isSet) data.set(name === 'vein' && masks.artery?.data[pixel] ? CROSSING : CLASS_COLOURS[name], 3 * pixel);
    });
  }
  for (const { edit, vesselClass } of repairs.filter(({ kind }) => kind === 'bridge')) {
    for (const pixel of edit[vesselClass]?.set ?? []) data.set(BRIDGE, 3 * pixel);
  }
  const raw = { width: image.width, height: image.height, channels: 3 } as const;
  await sharp(data, { raw }).resize(SIDE).jpeg({ quality: 88, chromaSubsampling: '4:4:4' }).toFile(file);
}
