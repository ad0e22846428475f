import path from 'node:path';
import { loadNetwork, modelPath } from '../../cli/platform/load-network';
import { MODELS } from '../../src/segmentation/models';
import { masksOf, predict, prepare } from '../../src/segmentation/prediction';
import { requireCorrectBackend } from '../../src/segmentation/self-check';
import { sha256 } from '../support/highdicom';
import { bytesOf, diceOf, goldenMasks, photographOf, SAMPLE } from '../support/photographs';
import { ROOT } from '../support/programs';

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

test('the self-check passes a correct backend and catches a slightly wrong one', async () => {
  const network = await loadNetwork(path.join(ROOT, 'models/self-check.onnx'));
  await expect(requireCorrectBackend(network)).resolves.toBeUndefined();
  const wrong = { ...network, run: async (rgb: Float32Array) => (await network.run(rgb)).map((value) => value * 1.02) };
  await expect(requireCorrectBackend(wrong)).rejects.toThrow('wrong answer');
});

test('output that is not finite is an error, not an empty mask', async () => {
  const network = await loadNetwork(path.join(ROOT, 'models/self-check.onnx'));
  await expect(network.run(new Float32Array(3 * network.side ** 2).fill(NaN))).rejects.toThrow('not finite');
});
