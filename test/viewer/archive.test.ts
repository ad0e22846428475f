import type { Browser, Route } from 'playwright-core';
import { readSeg } from '../../src/dicom/read-seg.ts';
import type { Point } from '../../src/image/image.ts';
import { readWithHighdicom, saved, writeWithHighdicom } from '../support/highdicom.ts';
import { ORTHANC, PASSWORD, startOrthanc } from '../support/orthanc.ts';
import { bytesOf, photographOf } from '../support/photographs.ts';
import { dciodvfyErrors, describeWith, program, pythonModule } from '../support/programs.ts';
import { CHROMIUM, countPixels, launchChromium, serveViewer, Viewer, type RunningViewer } from '../support/viewer.ts';

// Places in the left eye's photograph.
const ON_UPPER_VEIN: Point = { x: 400, y: 182 };
const ON_LOWER_TRUNK: Point = { x: 110, y: 408 };
const IN_FOVEA: Point[] = [
  { x: 330, y: 320 },
  { x: 342, y: 320 },
  { x: 358, y: 320 },
  { x: 370, y: 320 },
];

describeWith(
  CHROMIUM,
  ORTHANC,
  program('dciodvfy', 'dicom3tools'),
  pythonModule('highdicom'),
)('a reader at an archive', () => {
  let orthanc: Awaited<ReturnType<typeof startOrthanc>>;
  let server: RunningViewer;
  let browser: Browser;
  let viewer: Viewer;
  let corrected: string[];
  let figures: string | null;

  const key = async (keys: string) => {
    await viewer.page.keyboard.press(keys);
    await viewer.settle();
  };
  const labelmaps = async () => {
    await viewer.settle();
    return viewer.labelmapChecksums();
  };
  const tables = async () => {
    await viewer.expand('Measurements');
    await viewer.settle();
    return (await viewer.panel.locator('table').allTextContents()).join();
  };
  const store = async () => {
    await viewer.button('Store in the archive').click();
    await viewer.settle();
    return (await viewer.panel.getByRole('alert').allTextContents()).join();
  };

  beforeAll(async () => {
    [orthanc, browser] = await Promise.all([startOrthanc(), launchChromium()]);
    for (const file of ['pair-left.dcm', 'pair-right.dcm', 'refuse-ct.dcm', 'secondary-capture.dcm'])
      await orthanc.add(bytesOf(file));
    server = await serveViewer('--pacs', orthanc.dicomweb);
    viewer = await Viewer.open(browser, server.url);
  });
  afterAll(async () => {
    await browser?.close();
    server?.process.kill();
    orthanc?.stop();
  });

  test('finds the study, learns why a CT has no such mode, and opens the left eye', async () => {
    const { header } = await photographOf('pair-left.dcm');
    await viewer.page.getByText('No photograph, only CT').waitFor();
    await viewer.page.getByRole('cell', { name: header.StudyDescription }).first().waitFor();
    await viewer.page.goto(`${server.url}?mrn=${header.PatientID}`);
    const row = viewer.page
      .getByRole('row')
      .filter({ hasText: header.StudyDescription })
      .filter({ has: viewer.page.getByText('2', { exact: true }) });
    await row.click();
    await viewer.screenshot('study-list');
    await viewer.page.getByRole('button', { name: 'Retinal vessels' }).last().click();
    await viewer.settle();
    expect(await viewer.page.locator('.rv-viewport').textContent()).toContain('Left eye');
    await viewer.segment();
    expect(await labelmaps()).toHaveLength(2);
  });

  test('swaps a vessel with one click, and undoes and redoes it', async () => {
    await viewer.expand('Correct');
    const [before, [arteries, veins]] = [await labelmaps(), await viewer.row('Length, px')];
    await key('Shift+X');
    await viewer.press(ON_UPPER_VEIN);
    const [arteriesAfter, veinsAfter] = await viewer.row('Length, px');
    expect(arteriesAfter - arteries).toBeGreaterThan(200);
    expect(veins - veinsAfter).toBeGreaterThan(200);
    const swapped = await labelmaps();
    await viewer.screenshot('swapped');
    await key('Control+z');
    expect(await labelmaps()).toEqual(before);
    await key('Control+Shift+z');
    expect(await labelmaps()).toEqual(swapped);
    await viewer.page.locator('[data-cy=undo-btn]').click();
    expect(await labelmaps()).toEqual(before);
  });

  test('paints two veins, joins them, and removes them by keyboard, leaving the arteries alone', async () => {
    const [[arteries], [, pieces]] = [await labelmaps(), await viewer.row('Components')];
    for (const keys of ['b', '2', '[', '[', '[']) await key(keys);
    await viewer.press(IN_FOVEA[0], IN_FOVEA[1]);
    await viewer.press(IN_FOVEA[2], IN_FOVEA[3]);
    expect((await viewer.row('Components'))[1]).toBe(pieces + 2);
    await key('j');
    await viewer.press(IN_FOVEA[1]);
    await viewer.press(IN_FOVEA[2]);
    expect((await viewer.row('Components'))[1]).toBe(pieces + 1);
    for (const keys of ['d', 'Shift+ArrowRight', 'a']) await key(keys);
    expect((await viewer.row('Components'))[1]).toBe(pieces);
    await key('Control+z');
    expect((await labelmaps())[0]).toBe(arteries);
  });

  test('shows what repair inferred, and lets the reader reject it', async () => {
    await viewer.expand('Review');
    await viewer.panel.getByRole('checkbox', { name: 'Show what repair inferred' }).check();
    await key('n');
    expect(await viewer.panel.getByRole('status').textContent()).toMatch(/^1 of \d+: \w+/);
    const before = await labelmaps();
    await key('p');
    await viewer.screenshot('repair');
    await viewer.button('Reject').click();
    expect(await labelmaps()).not.toEqual(before);
    await viewer.panel.getByRole('checkbox', { name: 'Show what repair inferred' }).uncheck();
    for (const keys of ['Escape', '0']) await key(keys);
  });

  test('measurements show their evidence, and follow the disc and the vessels left out', async () => {
    await viewer.expand('Measurements');
    const [crve] = await viewer.row('CRVE');
    expect(crve).toBeGreaterThan(120);
    expect(await viewer.panel.textContent()).toMatch(/Looks like a left eye.*Pixel Spacing/);
    await viewer.button('CRVE').click();
    await key('o');
    expect(
      countPixels(await viewer.drawn('markers'), (red, green, blue) => red < 60 && green > 200 && blue > 200),
    ).toBeGreaterThan(500);
    await viewer.screenshot('measurements');
    await viewer.press({ x: 105, y: 290 }, { x: 120, y: 280 });
    expect((await viewer.row('CRVE'))[0]).not.toBe(crve);
    const [moved] = await viewer.row('CRVE');
    await key('q');
    await viewer.press(ON_LOWER_TRUNK);
    expect((await viewer.row('CRVE'))[0]).not.toBe(moved);
    await viewer.screenshot('left-out');
    await key('Escape');
  });

  test('changing picture, running again and closing the tab drop no edit', async () => {
    [corrected, figures] = [await labelmaps(), await tables()];
    await key('PageDown');
    await viewer.panel.getByText('Not saved yet: Left eye').waitFor();
    await viewer.panel.getByRole('table', { name: 'Connectivity' }).waitFor();
    expect(await labelmaps()).not.toContain(corrected[0]);
    await viewer.expand('Measurements');
    await viewer.button('Two photographs side by side').click();
    await viewer.expand('Measurements');
    await viewer.panel.getByRole('columnheader', { name: 'Left eye' }).waitFor();
    expect(await viewer.row('CRVE')).toHaveLength(3);
    await viewer.settle();
    await viewer.screenshot('both-eyes');
    await key('PageUp');

    const dialogs: string[] = [];
    viewer.page.on('dialog', (dialog) => void (dialogs.push(dialog.type()), dialog.dismiss()));
    await viewer.button('Segment again').click();
    await Promise.all([
      viewer.page.waitForEvent('dialog'),
      viewer.page.evaluate('setTimeout(() => location.reload())'),
    ]);
    expect(dialogs).toEqual(['confirm', 'beforeunload']);
    expect(await labelmaps()).toEqual(corrected);
  });

  test('a store that is refused, partly refused or cut off says so, and trying again leaves no doubles', async () => {
    const failed = { '00081198': { vr: 'SQ', Value: [{ '00081197': { vr: 'US', Value: [272] } }] } };
    const mishaps: [(route: Route) => Promise<unknown>, string][] = [
      [(route) => route.fulfill({ status: 403 }), 'refused it (status 403)'],
      [(route) => route.fulfill({ status: 202, json: failed }), 'refused it (status 202)'],
      [(route) => route.fulfill({ status: 200, body: '<h1>Sign in</h1>' }), 'did not confirm'],
      [(route) => route.abort('connectionreset'), 'cut off'],
    ];
    for (const [answer, message] of mishaps) {
      await viewer.page.route('**/dicomweb/studies', answer, { times: 1 });
      expect(await store()).toContain(message);
      expect(await viewer.panel.textContent()).toContain('Corrections are not saved yet');
    }
    await viewer.screenshot('store-failed');
    // The archive takes the SEG, but its answer is lost.
    await viewer.page.evaluate(
      `{ const real = fetch; fetch = async (...call) => { fetch = real; await real(...call); throw new TypeError(); }; }`,
    );
    expect(await store()).toContain('cut off');
    expect(await store()).toBe('');
    expect(await viewer.panel.textContent()).not.toContain('not saved');

    const [segs, reports] = [await orthanc.files('SEG'), await orthanc.files('SR')];
    expect([segs.length, reports.length]).toEqual([1, 1]);
    expect([...dciodvfyErrors(saved(segs[0])), ...dciodvfyErrors(saved(reports[0]))]).toEqual([]);
    expect(readWithHighdicom(segs[0]).segments).toMatchObject(
      corrected.map((sha256) => ({ sha256, type: 'SEMIAUTOMATIC' })),
    );
    expect(await readSeg(segs[0], await photographOf('pair-right.dcm'))).toBeUndefined();
  });

  test('the values can be had as CSV, JSON and a printable page', async () => {
    const text = async (button: string) => new TextDecoder().decode((await viewer.download(button)).bytes);
    const [crve] = await viewer.row('CRVE');
    const [columns, values] = (await text('CSV')).split('\n').map((line) => line.split(','));
    expect(columns).toEqual(expect.arrayContaining(['crae_px', 'crve_um', 'avr']));
    expect(values.some((value) => Math.abs(Number(value) - crve) < 0.051)).toBe(true);
    expect(JSON.stringify(JSON.parse(await text('JSON')))).toContain('crve_um');
    expect(await text('Printable report')).toContain(`${crve.toFixed(1)} µm`);
    expect(viewer.errors).toEqual([]);
  });

  test('a fresh page finds the same masks and figures on the left eye only, still editable', async () => {
    const { requests } = viewer;
    const address = viewer.page.url();
    await viewer.page.close();
    viewer = await Viewer.open(browser, address);
    await viewer.panel.getByText(/^Saved result · /).waitFor();
    expect(await labelmaps()).toEqual(corrected);
    expect(await tables()).toBe(figures);
    expect(countPixels(await viewer.drawn('markers'), (_, __, ___, alpha) => alpha > 0)).toBeGreaterThan(5_000);
    await viewer.expand('Saved report');
    const [crve] = await viewer.row('CRVE');
    expect(await viewer.panel.getByLabel('Saved values').textContent()).toContain(`${crve.toFixed(1)} µm`);
    await viewer.screenshot('reopened');

    for (const keys of ['e', '2']) await key(keys);
    await viewer.press(ON_UPPER_VEIN, { x: 400, y: 60 });
    const erased = await labelmaps();
    expect([erased[0] === corrected[0], erased[1] === corrected[1]]).toEqual([true, false]);
    await key('Control+z');
    await key('PageDown');
    await viewer.page.locator('.rv-viewport', { hasText: 'Right eye' }).waitFor();
    expect(await labelmaps()).toEqual([]);
    expect([server.output(), ...requests, ...viewer.requests].join()).not.toContain(PASSWORD);
    expect(
      [...requests, ...viewer.requests].filter(
        (request) => !request.includes(server.url.slice(0, -1)) && !request.includes(' data:'),
      ),
    ).toEqual([]);
  });

  test("another writer's label map opens as a result, and serves as a reference", async () => {
    const { header } = await photographOf('secondary-capture.dcm');
    await orthanc.add(bytesOf(writeWithHighdicom('LABELMAP', 'secondary-capture.dcm')));
    await viewer.page.goto(`${server.url}retinal-vessels?StudyInstanceUIDs=${header.StudyInstanceUID}`);
    await viewer.panel.getByText(/^Saved result · /).waitFor();
    await viewer.settle();
    expect(await viewer.row('Components')).toEqual([1, 1]);
    await viewer.button('Score against').click();
    await viewer.panel.getByRole('table', { name: 'Scores' }).waitFor();
    expect((await viewer.row('Dice, %'))[0]).toBeLessThan(5);
    expect(viewer.errors).toEqual([]);
  });
});
