import { emptyMask, type Mask, type Point } from '../../src/image/image.ts';

/** A straight stretch with round ends: x and y of each end, and its width. */
export type Bar = [number, number, number, number, number];

export interface Pose {
  degrees: number;
  scale: number;
}

/** Shapes are drawn around (0, 0), within this distance of it. */
const EXTENT = 64;

export const UPRIGHT: Pose = { degrees: 0, scale: 1 };
export const POSES: Pose[] = [1, 2, 4].flatMap((scale) => [0, 22, 45, 77, 130].map((degrees) => ({ degrees, scale })));

export function place(x: number, y: number, { degrees, scale }: Pose): Point {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return { x: (EXTENT + x * cos - y * sin) * scale, y: (EXTENT + x * sin + y * cos) * scale };
}

export function draw(bars: Bar[], pose = UPRIGHT): Mask {
  const side = Math.round(2 * EXTENT * pose.scale);
  const mask = emptyMask({ width: side, height: side });
  for (const [x0, y0, x1, y1, width] of bars) {
    const [a, b] = [place(x0, y0, pose), place(x1, y1, pose)];
    const [dx, dy, radius] = [b.x - a.x, b.y - a.y, (width * pose.scale) / 2];
    const range = (p: number, q: number): number[] => [
      Math.max(0, Math.floor(Math.min(p, q) - radius)),
      Math.min(side - 1, Math.max(p, q) + radius),
    ];
    const [[left, right], [top, bottom]] = [range(a.x, b.x), range(a.y, b.y)];
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const along = Math.max(0, Math.min(1, ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy || 1)));
        if ((x - a.x - along * dx) ** 2 + (y - a.y - along * dy) ** 2 <= radius ** 2) mask.data[y * side + x] = 1;
      }
    }
  }
  return mask;
}

export function ring(radius: number, width: number): Bar[] {
  const at = (i: number): [number, number] => [radius * Math.cos(i * 0.1), radius * Math.sin(i * 0.1)];
  return Array.from({ length: 63 }, (_, i) => [...at(i), ...at(i + 1), width]);
}

export const Y: Bar[] = [
  [-50, 0, 0, 0, 5],
  [0, 0, 40, 30, 4],
  [0, 0, 40, -30, 4],
];

/** Two bars through the centre, the first level. */
export function cross(degrees: number): [Bar, Bar] {
  const [x, y] = [50 * Math.cos((degrees * Math.PI) / 180), 50 * Math.sin((degrees * Math.PI) / 180)];
  return [
    [-50, 0, 50, 0, 5],
    [-x, -y, x, y, 4],
  ];
}
