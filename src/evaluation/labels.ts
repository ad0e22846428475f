import { classEntries, sizeOf, type VesselClass, type VesselMasks } from '../classes';
import { InputError } from '../errors';
import { findRuns } from '../image/components';
import { emptyMask, type RgbImage } from '../image/image';

const [RED, GREEN, BLUE] = [1, 2, 4];
const MAX_SHARE_OF_MIDTONES = 0.25;

/**
 * Reads a picture of labels: red is artery, blue vein, green or magenta both, and white a vessel of unknown class.
 * With no colour in it, the result has `vessel` alone. With colour, it has `vessel` only if some pixels are white.
 */
export function masksFromLabels(labels: RgbImage): VesselMasks {
  const { data } = labels;
  // Labels are often stored as 0 and 1, or in grey.
  let brightest = 0;
  for (let at = 0; at < data.length && brightest < 255; at++) if (data[at] > brightest) brightest = data[at];
  const half = brightest / 2;

  const [artery, vein, vessel] = [emptyMask(labels), emptyMask(labels), emptyMask(labels)];
  let [classed, white, midtones] = [0, 0, 0];
  for (let pixel = 0, at = 0; at < data.length; pixel++, at += 3) {
    const red = data[at];
    const green = data[at + 1];
    const blue = data[at + 2];
    if ((red | green | blue) === 0) continue;
    if (Math.min(Math.abs(red - half), Math.abs(green - half), Math.abs(blue - half)) < 0.6 * half) midtones++;
    const colour = (red > half ? RED : 0) | (green > half ? GREEN : 0) | (blue > half ? BLUE : 0);
    if (colour === 0) continue;
    if (colour === (RED | GREEN | BLUE)) {
      vessel.data[pixel] = 1;
      white++;
    } else {
      const isBoth = colour === GREEN;
      if (isBoth || colour & RED) artery.data[pixel] = 1;
      if (isBoth || colour & BLUE) vein.data[pixel] = 1;
      classed++;
    }
  }
  if (midtones > MAX_SHARE_OF_MIDTONES * vessel.data.length) {
    throw new InputError('The picture is not a mask: it should be red, blue, green and white on black.');
  }
  if (white === 0) return { artery, vein };
  return classed === 0 ? { vessel } : { artery, vein, vessel };
}

/** The inverse of `masksFromLabels`, in pure colours on black. */
export function labelsFromMasks(masks: VesselMasks): RgbImage {
  const size = sizeOf(masks);
  const data = new Uint8Array(3 * size.width * size.height);
  const colours: Record<VesselClass, number> = { artery: RED, vein: BLUE, vessel: RED | GREEN | BLUE };
  for (const [name, mask] of classEntries(masks)) {
    const { from, to } = findRuns(mask);
    const own = colours[name];
    from.forEach((start, run) => {
      for (let pixel = start; pixel < to[run]; pixel++) {
        const colour = own === BLUE && data[3 * pixel] ? GREEN : own;
        data[3 * pixel] = colour & RED ? 255 : 0;
        data[3 * pixel + 1] = colour & GREEN ? 255 : 0;
        data[3 * pixel + 2] = colour & BLUE ? 255 : 0;
      }
    });
  }
  return { ...size, data };
}
