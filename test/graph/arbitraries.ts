import * as fc from 'fast-check';
import type { Mask } from '../../src/image/image.ts';
import type { Bar, Pose } from './shapes.ts';

export const SEEDED = { seed: 7, numRuns: 100 };

const coordinate = fc.integer({ min: -70, max: 70 });

/** They may tangle, and leave the picture. */
export const anyBars: fc.Arbitrary<Bar[]> = fc.array(
  fc.tuple(coordinate, coordinate, coordinate, coordinate, fc.integer({ min: 1, max: 7 })),
  { maxLength: 10, size: 'max' },
);

export const anyPose: fc.Arbitrary<Pose> = fc.record({
  degrees: fc.integer({ min: 0, max: 359 }),
  scale: fc.integer({ min: 10, max: 30 }).map((tenths) => tenths / 10),
});

const side = fc.integer({ min: 1, max: 24 });

export const anyNoise: fc.Arbitrary<Mask> = fc
  .tuple(side, side, fc.integer({ min: 1, max: 9 }))
  .chain(([width, height, tenths]) =>
    fc
      .array(fc.noBias(fc.nat(9)), { minLength: width * height, maxLength: width * height })
      .map((values) => ({ width, height, data: Uint8Array.from(values, (value) => Number(value < tenths)) })),
  );
