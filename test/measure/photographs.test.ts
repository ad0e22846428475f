import { readFileSync } from 'node:fs';
import path from 'node:path';
import { loadNetwork, modelPath } from '../../library/load-network.ts';
import { sharpReader } from '../../library/raster.ts';
import { InputError } from '../../src/errors.ts';
import { findFieldOfView } from '../../src/image/field-of-view.ts';
import { distance, type RgbImage } from '../../src/image/image.ts';
import { findLandmarks } from '../../src/inference/landmarks.ts';
import type { Network } from '../../src/inference/network.ts';
import { masksOf, predict, prepare } from '../../src/inference/prediction.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import { readPhotograph } from '../../src/pipeline/read-photograph.ts';
import type { QualityInput } from '../../src/quality/evidence.ts';
import { assessQuality, requireRetina } from '../../src/quality/quality.ts';
import { ROOT } from '../support/programs.ts';
import { cropToStrip, darken, defocus, misreadAsYbr, overexpose, randomStream, withSharp } from './support/degrade.ts';
import { pick } from './support/shapes.ts';

let vessels: Network;
let discs: Network;
let sample: QualityInput;

async function read(file: string): Promise<RgbImage> {
  return (await readPhotograph({ name: file, bytes: readFileSync(path.join(ROOT, file)) }, sharpReader)).image;
}

const landmarksOf = (image: RgbImage) => findLandmarks(image, findFieldOfView(image), discs);

async function segment(image: RgbImage, network = vessels): Promise<QualityInput> {
  return {
    image,
    prediction: await predict(prepare(image, network.side), network),
    landmarks: await landmarksOf(image),
  };
}

beforeAll(async () => {
  [vessels, discs] = await Promise.all([loadNetwork(modelPath('tffm')), loadNetwork(modelPath('disc'))]);
  sample = await segment(await read('samples/retina.jpg'));
});

describe('landmarks', () => {
  const part = (left: number, width: number) =>
    withSharp(sample.image, (picture) => picture.extract({ left, top: 0, width, height: 1411 }));

  test("are found where the sample's are", () => {
    const { disc, fovea } = sample.landmarks;
    expect(distance(disc!, { x: 211, y: 649 })).toBeLessThan(10);
    expect(Math.abs(disc!.radius - 99)).toBeLessThan(8);
    expect(distance(fovea!, { x: 707, y: 711 })).toBeLessThan(15);
  });

  test('that are out of view are not guessed', async () => {
    const [temporal, nasal] = [await landmarksOf(await part(420, 991)), await landmarksOf(await part(0, 560))];
    expect([temporal.disc, nasal.fovea]).toEqual([undefined, undefined]);
    expect([temporal.discReason, nasal.foveaReason]).toEqual([
      expect.stringContaining('disc'),
      expect.stringContaining('fovea'),
    ]);
  });
});

test('the sample is a gradable left eye with a usual AVR', () => {
  const { prediction, landmarks } = sample;
  const quality = assessQuality(sample);
  const result = measureVessels({
    masks: masksOf(prediction),
    field: prediction.field,
    landmarks,
    quality,
    taggedSide: 'L',
  });
  expect(quality).toMatchObject({ isRetina: true, isGradable: true, reasons: [], cautions: [] });
  expect(result.side).toEqual({ inferred: 'L', tagged: 'L' });
  expect(pick(result, 'avr').value).toBeGreaterThan(0.6);
  expect(pick(result, 'avr').value).toBeLessThan(0.95);
});

test.each<[string, (image: RgbImage) => RgbImage | Promise<RgbImage>]>([
  ['too dark', (image) => darken(image, 0.12)],
  ['too blurred', (image) => defocus(image, 9)],
  // Still readable, but its veins would be drawn over a quarter too wide.
  ['blurred', (image) => defocus(image, 4)],
  ['cropped', (image) => cropToStrip(image, 0.3)],
  ['labelled as YBR', misreadAsYbr],
])('a retina that is %s is not gradable, and says so', async (reason, spoil) => {
  const quality = assessQuality(await segment(await spoil(sample.image)));
  expect(quality).toMatchObject({ isRetina: true, isGradable: false });
  expect(quality.reasons[0]).toContain(reason);
});

test('overexposure is judged from the picture, whatever the network makes of it', () => {
  expect(assessQuality({ ...sample, image: overexpose(sample.image, 4) }).reasons).toContain(
    'The picture is overexposed.',
  );
});

test('a cup of coffee is refused', async () => {
  const quality = assessQuality(await segment(await read('test/fixtures/dicom/refuse-not-retina.dcm')));
  expect(() => requireRetina(quality)).toThrow(InputError);
  expect(() => requireRetina(quality)).toThrow('no retina');
});

test('noise is refused, at any size of network', async () => {
  const random = randomStream(3);
  const noise = { width: 300, height: 300, data: new Uint8Array(270_000).map(() => 256 * random()) };
  const tiny = await loadNetwork(path.join(ROOT, 'test/fixtures/tiny.onnx'));
  for (const network of [vessels, tiny]) expect(assessQuality(await segment(noise, network)).isRetina).toBe(false);
});
