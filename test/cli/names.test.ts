import * as fc from 'fast-check';
import { isInShard } from '../../cli/cohort/shards.ts';
import { parseShard } from '../../cli/commands/parse.ts';
import { divideCores } from '../../cli/segment/cores.ts';
import { fold, frameStem, Stems, SUFFIXES } from '../../library/results/names.ts';

const SEED = { seed: 1, numRuns: 300 };

const stem = fc
  .tuple(
    fc.constantFrom('a', 'A', 'é', 'e\u0301'),
    fc.array(fc.constantFrom('~2', '~3', '.overlay', '.frame2', '.trees', '.seg', '.1'), { maxLength: 2 }),
  )
  .map(([start, endings]) => start + endings.join(''));

const outputsOf = (name: string): string[] =>
  [1, 2].flatMap((frame) =>
    Object.values(SUFFIXES).flatMap((suffixes) => suffixes.map((suffix) => fold(frameStem(name, frame) + suffix))),
  );

test('no output collides with another or with a file that is there, on any file system', async () => {
  await fc.assert(
    fc.property(fc.array(stem), fc.uniqueArray(stem.map((name) => fold(`${name}.png`))), (wishes, existing) => {
      const stems = new Stems();
      existing.forEach((file) => stems.avoidFile(file));
      const files = [...existing, ...stems.grant(wishes).flatMap(outputsOf)];
      expect(new Set(files).size).toBe(files.length);
    }),
    SEED,
  );
});

test('shards share out every input once', async () => {
  await fc.assert(
    fc.property(fc.nat(30), fc.integer({ min: 1, max: 9 }), (length, count) => {
      const inputs = Array.from({ length }, (_, i) => i);
      const shares = Array.from({ length: count }, (_, i) =>
        inputs.filter((at) => isInShard(at, parseShard(`${i + 1}/${count}`))),
      );
      expect(shares.flat().sort((a, b) => a - b)).toEqual(inputs);
    }),
    SEED,
  );
});

test('every core has a thread, and several photographs overlap', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 256 }), fc.integer({ min: 1, max: 500 }), (cores, jobs) => {
      const { workers, threadsEach } = divideCores(cores, jobs);
      expect(workers * threadsEach).toBeGreaterThanOrEqual(cores);
      expect(workers).toBeGreaterThanOrEqual(Math.min(2, cores, jobs));
      expect(workers).toBeLessThanOrEqual(jobs);
    }),
    SEED,
  );
});
