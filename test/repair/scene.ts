import type { VesselMasks } from '../../src/image/classes.ts';
import { findComponents } from '../../src/image/components.ts';
import { valueAt, type Mask } from '../../src/image/image.ts';
import type { Prediction } from '../../src/inference/prediction.ts';
import { draw, place, UPRIGHT, type Bar, type Pose } from '../graph/shapes.ts';

/** What a made-up network sees. Later kinds are drawn over earlier ones. */
export interface Scene {
  /** Just under the threshold. */
  faint?: Bar[];
  arteries?: Bar[];
  veins?: Bar[];
  unsureArteries?: Bar[];
  unsureVeins?: Bar[];
  /** Called artery and vein at once. */
  both?: Bar[];
}

const LOGITS: [keyof Scene, artery: number, vein: number, vessel: number][] = [
  ['faint', -2, -2, -1],
  ['arteries', 4, -4, 5],
  ['veins', -4, 4, 5],
  ['unsureArteries', 1, -1, 5],
  ['unsureVeins', -1, 1, 5],
  ['both', 1, 1, 5],
];

/** A scene is a quarter as wide as the field of view would be, so that one of its lengths is one of the repair's units. */
export function predictionOf(scene: Scene, pose = UPRIGHT, boldness = 1): Prediction {
  const { width } = draw([], pose);
  const side = 4 * width;
  const logits = new Float32Array(3 * side * side).fill(-8 * boldness);
  for (const [kind, ...values] of LOGITS) {
    const { data } = draw(scene[kind] ?? [], pose);
    for (let pixel = data.indexOf(1); pixel >= 0; pixel = data.indexOf(1, pixel + 1)) {
      const at = Math.floor(pixel / width) * side + (pixel % width);
      values.forEach((value, plane) => (logits[plane * side * side + at] = value * boldness));
    }
  }
  const spans = { left: new Int32Array(width), right: new Int32Array(width).fill(width) };
  return { field: { width, height: width, ...spans, crop: { left: 0, top: 0, side } }, side, logits, hasClasses: true };
}

export function countPieces(mask?: Mask): number {
  return findComponents(mask!).areas.length;
}

/** The classes at a place in a scene, such as "artery" or "artery vein". */
export function classesAt(masks: VesselMasks, x: number, y: number, pose: Pose = UPRIGHT): string {
  const point = place(x, y, pose);
  return Object.entries(masks)
    .filter(([, mask]) => valueAt(mask, point.x, point.y))
    .map(([name]) => name)
    .join(' ');
}

export function areEqual(a: VesselMasks, b: VesselMasks): boolean {
  return Object.entries(a).every(([name, { data }]) => Buffer.compare(data, b[name as keyof VesselMasks]!.data) === 0);
}
