import { findFieldOfView } from '../../src/image/field-of-view.ts';
import { areaOfSpans } from '../../src/image/hull.ts';
import type { RgbImage } from '../../src/image/image.ts';

const [SIDE, RADIUS] = [400, 150];

function paint(colourAt: (radius: number, x: number) => number[]): RgbImage {
  const data = new Uint8Array(3 * SIDE * SIDE);
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) data.set(colourAt(Math.hypot(x - SIDE / 2, y - SIDE / 2), x), 3 * (y * SIDE + x));
  }
  return { width: SIDE, height: SIDE, data };
}

const shareOfDisc = (image: RgbImage): number => areaOfSpans(findFieldOfView(image)) / (Math.PI * RADIUS ** 2);

test('a glow on the surround is not retina', () => {
  const glowing = paint((radius) =>
    radius < RADIUS ? [200, 110, 40] : [0, Math.max(0, 40 - 0.35 * (radius - RADIUS)), 0],
  );
  expect(shareOfDisc(glowing)).toBeCloseTo(1, 1);
});

test('a retina that fades into shadow is kept whole', () => {
  const shaded = paint((radius, x) => (radius < RADIUS ? [Math.min(200, x - 22), 20, 10] : [0, 0, 0]));
  expect(shareOfDisc(shaded)).toBeGreaterThan(0.99);
});
