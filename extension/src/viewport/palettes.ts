import { CLASS_COLOURS, type Rgb, type VesselClass } from '../../../src/image/classes.ts';

export const PALETTES = {
  standard: CLASS_COLOURS,
  // Yellow against blue differs in lightness too, and both stand out on a red fundus for every kind of colour vision.
  colourBlindSafe: { artery: [255, 225, 40], vein: [0, 114, 255], vessel: [255, 255, 255] },
} satisfies Record<string, Record<VesselClass, Rgb>>;

export const FRAGMENT_COLOURS: Rgb[] = [
  [0, 220, 0],
  [255, 240, 0],
  [255, 170, 0],
  [255, 80, 255],
  [255, 255, 255],
  [150, 90, 255],
  [170, 255, 0],
  [0, 150, 130],
  [255, 190, 220],
  [20, 20, 20],
];

export const DIFFERENCES = [
  { label: 'Both', colour: [70, 70, 70] },
  { label: 'Only with TFFM', colour: [0, 255, 255] },
  { label: 'Only without', colour: [255, 240, 0] },
  { label: 'Other class', colour: [255, 255, 255] },
] satisfies { label: string; colour: Rgb }[];

export const css = (colour: Rgb): string => `rgb(${colour.join(' ')})`;
