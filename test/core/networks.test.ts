import * as fc from 'fast-check';
import path from 'node:path';
import { loadNetwork, modelPath } from '../../library/load-network.ts';
import { checkNetwork } from '../../src/inference/check.ts';
import { MODEL_NAMES, MODELS } from '../../src/inference/models.ts';
import { masksOf, predict, prepare } from '../../src/inference/prediction.ts';
import { sha256 } from '../support/highdicom.ts';
import { bytesOf, diceOf, goldenMasks, photographOf, SAMPLE } from '../support/photographs.ts';
import { ROOT } from '../support/programs.ts';

test.each(Object.values(MODELS))('$file matches the manifest', ({ file, bytes: length, sha256: checksum }) => {
  const bytes = bytesOf(path.join(ROOT, 'models', file));
  expect([bytes.length, sha256(bytes)]).toEqual([length, checksum]);
});

test.each(['tffm', 'baseline'] as const)('%s gives the golden masks of the sample', async (model) => {
  const network = await loadNetwork(modelPath(model));
  const masks = masksOf(await predict(prepare((await photographOf(SAMPLE)).image, network.side), network));
  const golden = await goldenMasks(model);
  expect(diceOf(masks.artery!, golden.artery!)).toBeGreaterThanOrEqual(0.99);
  expect(diceOf(masks.vein!, golden.vein!)).toBeGreaterThanOrEqual(0.99);
});

describe.each(MODEL_NAMES)('the check of %s', (name) => {
  let logits: Float32Array;
  let side: number;
  const checkOf = (changed: Float32Array) => checkNetwork({ side, run: async () => changed }, name);

  beforeAll(async () => {
    const network = await loadNetwork(modelPath(name));
    side = network.side;
    await checkNetwork({ side, run: async (rgb) => (logits = await network.run(rgb)) }, name);
  });

  test('passes the right answer, also with rounding errors', async () => {
    await expect(checkOf(logits.map((value) => value * 1.0001))).resolves.toBeUndefined();
  });

  test.each<[string, () => Float32Array]>([
    ['2% too large', () => logits.map((value) => value * 1.02)],
    ['a pixel to the side', () => logits.slice().copyWithin(0, 1)],
    ['a plane short', () => logits.subarray(side ** 2)],
    ['all zero', () => new Float32Array(logits.length)],
  ])('rejects an answer that is %s', async (_, spoil) => {
    await expect(checkOf(spoil())).rejects.toThrow('wrong answer');
  });

  test('rejects one wild logit, wherever it is', async () => {
    const isRejected = fc.property(fc.nat(logits.length - 1), fc.constantFrom(-200, 200), (at, wild) =>
      expect(checkOf(logits.with(at, wild))).rejects.toThrow('wrong answer'),
    );
    await fc.assert(isRejected, { seed: 1, numRuns: 8 });
  });
});

// Where two of TFFM's neighbours nearly tie, rounding picks one, and a right GPU must not fail for that.
test('the check of TFFM passes with a hundred times the rounding noise of float32 in its picture', async () => {
  const network = await loadNetwork(modelPath('tffm'));
  for (const seed of [1, 2, 3]) {
    const noisy = (rgb: Float32Array) => rgb.map((value, i) => value * (1 + 1e-5 * Math.sin(seed * i * i)));
    await expect(checkNetwork({ ...network, run: (rgb) => network.run(noisy(rgb)) }, 'tffm')).resolves.toBeUndefined();
  }
});

test('the check tells the two vessel networks apart', async () => {
  await expect(checkNetwork(await loadNetwork(modelPath('baseline')), 'tffm')).rejects.toThrow('wrong answer');
});

test('output that is not finite is an error, not an empty mask', async () => {
  const network = await loadNetwork(path.join(ROOT, 'test/fixtures/tiny.onnx'));
  await expect(network.run(new Float32Array(3 * network.side ** 2).fill(NaN))).rejects.toThrow('not finite');
});
