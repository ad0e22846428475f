import { unzipSync } from 'fflate';
import path from 'node:path';
import type { Browser, BrowserContext } from 'playwright-core';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { analyseConnectivity, type Connectivity } from '../../src/graph/connectivity.ts';
import { findFieldOfView } from '../../src/image/field-of-view.ts';
import { readWithHighdicom, saved, sha256 } from '../support/highdicom.ts';
import { bytesOf, diceOf, goldenMasks, photographOf, SAMPLE } from '../support/photographs.ts';
import { dciodvfyErrors, describeWith, program, pythonModule, ROOT } from '../support/programs.ts';
import {
  CHROMIUM,
  countPixels,
  launchChromium,
  newProfile,
  serveViewer,
  Viewer,
  type RunningViewer,
} from '../support/viewer.ts';

const isArtery = (red: number, green: number, blue: number) => red > 150 && green < 35 && blue < 45;
const isVein = (red: number, _: number, blue: number) => blue > 180 && red < 90;
const isBoth = (red: number, green: number, blue: number) => red > 70 && green < 70 && blue > 90;
const isCyan = (red: number, green: number, blue: number) => red < 60 && green > 200 && blue > 200;

describeWith(
  CHROMIUM,
  program('dciodvfy', 'dicom3tools'),
  pythonModule('highdicom'),
)('a new user with the sample', () => {
  let server: RunningViewer;
  let browser: Browser;
  let profile: BrowserContext;
  let viewer: Viewer;

  const count = async (layer: 'picture' | 'markers', matches: Parameters<typeof countPixels>[1], side = 0) => {
    await viewer.settle();
    return countPixels(await viewer.drawn(layer, side), matches);
  };
  const check = (name: string) => viewer.panel.getByRole('checkbox', { name }).first();

  /** Segments with repair off, and gives the connectivity of the masks that the page exports. */
  async function segmentPlain(): Promise<Connectivity> {
    await viewer.segment();
    await check('Repair gaps and classes').uncheck();
    await viewer.settle();
    const photograph = await photographOf(SAMPLE);
    const { masks } = (await readSeg((await viewer.downloadZip()).seg, photograph))!;
    return analyseConnectivity(masks, findFieldOfView(photograph.image));
  }

  beforeAll(async () => {
    [server, browser] = await Promise.all([serveViewer(), launchChromium('--enable-unsafe-webgpu')]);
    profile = await newProfile(browser);
  });
  beforeEach(async () => {
    viewer = await Viewer.open(profile, server.url);
    await viewer.settle();
  });
  // In every test, the page sends nothing, asks no other host and throws no error.
  afterEach(async () => {
    await viewer.close();
    const isOurs = (request: string) => request.startsWith(`GET ${server.url}`) || /^GET (blob|data):/.test(request);
    expect([viewer.requests.filter((request) => !isOurs(request)), viewer.errors]).toEqual([[], []]);
  });
  afterAll(async () => {
    await browser?.close();
    server?.process.kill();
  });

  test('a failed run says why, a run can be cancelled, and the next one works', async () => {
    await viewer.page.close();
    viewer = await Viewer.open(browser, server.url, (page) =>
      page.context().route('**/tffm.onnx*', (route) => route.abort()),
    );
    await viewer.settle();
    await viewer.segment();
    expect(await viewer.panel.getByRole('alert').textContent()).toMatch(/fetch/i);
    await viewer.screenshot('failed');
    await viewer.page.context().unrouteAll();

    await viewer.page.keyboard.press('s');
    // Clicked from inside the page, since the run may be over before a pointer gets there.
    await viewer.page.waitForFunction(() => {
      if (!document.querySelector('.rv-panel')!.textContent!.includes('running the network')) return false;
      [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Cancel')!.click();
      return true;
    });
    await viewer.settle();
    expect(await count('picture', isVein)).toBe(0);
    expect(await viewer.panel.getByRole('alert').count()).toBe(0);
    expect(await viewer.panel.getByRole('status').textContent()).toBe('Cancelled.');

    await viewer.segment();
    // The only adapter here is a software one, which counts as none.
    expect(await viewer.panel.textContent()).toMatch(/(WebAssembly, \d threads|WebGPU) · network [\d.]+ s/);
    expect(await count('picture', isArtery)).toBeGreaterThan(10_000);
    expect(await count('picture', isVein)).toBeGreaterThan(10_000);
    await viewer.screenshot('segmented');
  });

  test('exports a valid SEG of exactly the labelmaps shown, with the photograph that it refers to', async () => {
    await viewer.segment();
    const [repairedArteries] = await viewer.row('Components');
    await check('Repair gaps and classes').uncheck();
    await viewer.settle();
    expect((await viewer.row('Components'))[0]).toBeGreaterThan(4 * repairedArteries);

    const { name, bytes } = await viewer.download('Export DICOM SEG');
    expect(name).toBe('retina-vessels.zip');
    const { 'retina-vessels.seg.dcm': seg, 'retina-vessels.source.dcm': dicom } = unzipSync(bytes);
    expect([...dciodvfyErrors(saved(seg)), ...dciodvfyErrors(saved(dicom))]).toEqual([]);
    const photograph = await photographOf(saved(dicom));
    const facts = readWithHighdicom(seg);
    expect(facts).toMatchObject({ source: photograph.header.SOPInstanceUID, spacing: null });
    expect(facts.segments.map((segment) => segment.sha256)).toEqual(await viewer.labelmapChecksums());

    const plain = (await readSeg(seg, await photographOf(SAMPLE)))!.masks;
    expect(sha256(plain.artery!.data)).toBe(facts.segments[0].sha256);
    const golden = await goldenMasks('tffm');
    expect(diceOf(plain.artery!, golden.artery!)).toBeGreaterThanOrEqual(0.99);
    expect(diceOf(plain.vein!, golden.vein!)).toBeGreaterThanOrEqual(0.99);
    expect(plain.artery!.data.some((value, i) => value & plain.vein!.data[i])).toBe(true);
  });

  test('the panel gives the metrics of the masks, and markers stay on their junctions under zoom, pan, rotation and flip', async () => {
    const expected = await segmentPlain();
    const rows = {
      components: 'Components',
      length: 'Length, px',
      loops: 'Loops',
      bifurcations: 'Bifurcations',
      crossings: 'Crossings',
      looseEnds: 'Loose ends',
    };
    const classes = [expected.classes.artery!, expected.classes.vein!];
    for (const [metric, label] of Object.entries(rows)) {
      expect(await viewer.row(label)).toEqual(
        classes.map(({ metrics }) => Math.round(metrics[metric as keyof typeof rows]!)),
      );
    }
    expect((await viewer.row('Largest tree, %'))[1]).toBeCloseTo(100 * classes[1].metrics.largestTreeShare!, 0);

    await viewer.key('+', '+', 'r', 'h');
    await viewer.press({ x: 700, y: 700 }, { x: 760, y: 650 });
    const [markers, picture] = [await viewer.drawn('markers'), await viewer.drawn('picture')];
    const places = (await viewer.onCanvas(expected.crossings)).map(({ x, y }) => [Math.floor(x), Math.floor(y)]);
    const inView = places.filter(([x, y]) => x > 0 && y > 0 && x < markers.width && y < markers.height);
    expect(inView.length).toBeGreaterThan(10);
    for (const [x, y] of inView) {
      expect(Math.min(...markers.data.subarray(4 * (y * markers.width + x)).subarray(0, 4))).toBeGreaterThan(150);
    }
    const colours = inView.map(([x, y]) => picture.data.subarray(4 * (y * picture.width + x)));
    const shareOf = (...kinds: (typeof isBoth)[]) =>
      colours.filter(([red, green, blue]) => kinds.some((is) => is(red, green, blue))).length / colours.length;
    expect(shareOf(isBoth, isArtery, isVein)).toBe(1);
    // The screen has fewer pixels than the photograph, so it may skip a vessel that is one pixel wide.
    expect(shareOf(isBoth)).toBeGreaterThan(0.9);
    await viewer.screenshot('turned');
  });

  test('it opens on the photograph, for research, and each class can be hidden, faded, outlined and recoloured', async () => {
    expect(await count('picture', (red, green) => red > 150 && green > 50)).toBeGreaterThan(400_000);
    expect(await count('picture', isVein)).toBe(0);
    expect(await viewer.panel.textContent()).toContain('Not a medical device');
    await viewer.screenshot('opened');

    await viewer.segment();
    const filled = await count('picture', isVein);
    const veins = viewer.panel.getByRole('group', { name: 'Veins' });
    await check('Veins').uncheck();
    expect(await count('picture', isVein)).toBe(0);
    expect(await count('picture', isArtery)).toBeGreaterThan(10_000);
    await check('Veins').check();
    await veins.getByRole('slider').fill('0.2');
    expect(await count('picture', isVein)).toBe(0);
    await veins.getByRole('slider').fill('0.85');
    await veins.getByRole('checkbox', { name: 'Outline' }).check();
    const outlined = await count('picture', isVein);
    expect(outlined).toBeGreaterThan(filled / 10);
    expect(outlined).toBeLessThan(filled * 0.8);
    await check('Colour-blind-safe').check();
    expect(await count('picture', isArtery)).toBeLessThan(500);
    expect(await count('picture', (red, green, blue) => red > 220 && green > 190 && blue < 70)).toBeGreaterThan(10_000);
    await viewer.screenshot('colour-blind-safe');
  });

  test('a row lights up what it counts, fragments can be stepped through, and a dropped mask scores both networks', async () => {
    const expected = await segmentPlain();
    expect(await count('markers', isCyan)).toBe(0);
    await viewer.button('Largest tree, %').click();
    expect(await count('markers', isCyan)).toBeGreaterThan(10_000);
    await viewer.screenshot('largest-tree');
    await viewer.button('By component').click();
    await viewer.key('f');
    const { artery, vein } = expected.classes;
    expect(await viewer.panel.getByRole('status').textContent()).toContain(
      `1 of ${artery!.metrics.components + vein!.metrics.components - 2}`,
    );
    expect(await count('picture', (red, green) => green > 180 && red < 60)).toBeGreaterThan(500);
    await viewer.screenshot('fragment');

    await viewer.drop({
      name: 'truth.png',
      type: 'image/png',
      bytes: bytesOf(path.join(ROOT, 'models/golden/baseline.png')),
    });
    await viewer.panel.getByRole('table', { name: 'Scores' }).scrollIntoViewIfNeeded();
    const [withTffm, without] = await viewer.row('Dice, %');
    expect(without).toBeGreaterThanOrEqual(99);
    expect(withTffm).toBeGreaterThan(98);
    await viewer.screenshot('reference');
  });

  test('Compare shows both plain networks, linked, with their difference', async () => {
    const expected = await segmentPlain();
    await viewer.button('Compare').click();
    await viewer.page.getByText('Without TFFM', { exact: true }).waitFor();
    await viewer.page.waitForFunction('services.segmentationService.getSegmentations().length === 4');
    await viewer.page.waitForFunction(
      `services.cornerstoneViewportService.getCornerstoneViewport('retina-right').getActors().length === 3`,
    );
    expect(await count('picture', isVein, 1)).toBeGreaterThan(2_000);
    const [withTffm, without, difference] = await viewer.row('Length, px');
    expect(withTffm).toBe(Math.round(expected.classes.artery!.metrics.length));
    expect(difference).toBe(withTffm - without);
    expect(await viewer.labelmapChecksums('retina-right')).not.toEqual(await viewer.labelmapChecksums());
    await viewer.screenshot('compare');

    const probe = [{ x: 200, y: 300 }];
    const [before] = await viewer.onCanvas(probe);
    await viewer.key('+', '+', '+', '+', 'r', 'h');
    await viewer.press({ x: 700, y: 700 }, { x: 800, y: 650 });
    const [[left], [right]] = [await viewer.onCanvas(probe), await viewer.onCanvas(probe, 'retina-right')];
    expect(Math.hypot(left.x - before.x, left.y - before.y)).toBeGreaterThan(50);
    expect(Math.hypot(left.x - right.x, left.y - right.y)).toBeLessThan(2);

    await viewer.button('Difference').click();
    const onlyWithTffm = await count('picture', isCyan);
    expect(onlyWithTffm).toBeGreaterThan(0);
    expect(onlyWithTffm).toBeLessThan(
      (await count('picture', (red, green, blue) => red === 70 && green === 70 && blue === 70)) / 10,
    );
    await viewer.screenshot('difference');
    await viewer.button('Compare').click();
    await viewer.page.getByText('Without TFFM', { exact: true }).waitFor({ state: 'detached' });
    await viewer.key('0');
    expect(await count('picture', isVein)).toBeGreaterThan(10_000);
  });
});
