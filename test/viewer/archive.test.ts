import type { Browser, BrowserContext, Route } from 'playwright-core';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { readWithHighdicom, saved, writeWithHighdicom } from '../support/highdicom.ts';
import { ORTHANC, PASSWORD, startOrthanc } from '../support/orthanc.ts';
import { bytesOf, photographOf, PLACES } from '../support/photographs.ts';
import { dciodvfyErrors, describeWith, program, pythonModule } from '../support/programs.ts';
import {
  CHROMIUM,
  countPixels,
  launchChromium,
  newProfile,
  serveViewer,
  Viewer,
  type RunningViewer,
} from '../support/viewer.ts';

describeWith(
  CHROMIUM,
  ORTHANC,
  program('dciodvfy', 'dicom3tools'),
  pythonModule('highdicom'),
)('a reader at an archive', () => {
  let orthanc: Awaited<ReturnType<typeof startOrthanc>>;
  let server: RunningViewer;
  let browser: Browser;
  let profile: BrowserContext;
  let viewer: Viewer;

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

  async function openLeftEye(where: Browser | BrowserContext = profile): Promise<void> {
    const { StudyInstanceUID } = (await photographOf('pair-left.dcm')).header;
    viewer = await Viewer.open(where, `${server.url}retinal-vessels?StudyInstanceUIDs=${StudyInstanceUID}`);
    await viewer.showing('Left eye');
  }
  async function segmentLeftEye(): Promise<void> {
    await openLeftEye();
    await viewer.segment();
  }
  /** With a vessel swapped, the disc moved and a vessel left out. */
  async function correctLeftEye(): Promise<string[]> {
    await segmentLeftEye();
    for (const [key, ...points] of [
      ['x', PLACES.upperVein],
      ['o', PLACES.disc, { x: 120, y: 280 }],
      ['q', PLACES.lowerTrunk],
    ] as const) {
      await viewer.key(key);
      await viewer.press(...points);
    }
    await viewer.key('Escape');
    return labelmaps();
  }

  beforeAll(async () => {
    [orthanc, browser] = await Promise.all([startOrthanc(), launchChromium()]);
    [server, profile] = await Promise.all([serveViewer('--pacs', orthanc.dicomweb), newProfile(browser)]);
  });
  beforeEach(async () => {
    await orthanc.empty();
    for (const file of ['pair-left.dcm', 'pair-right.dcm', 'refuse-ct.dcm', 'secondary-capture.dcm'])
      await orthanc.add(bytesOf(file));
  });
  afterEach(async () => {
    await viewer.close();
    expect(viewer.errors).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    server?.process.kill();
    orthanc?.stop();
  });

  test('finds the study, learns why a CT has no such mode, opens the left eye, swaps a vessel, and undoes and redoes it', async () => {
    const { header } = await photographOf('pair-left.dcm');
    viewer = await Viewer.open(profile, server.url);
    await viewer.page.getByText('No photograph, only CT').waitFor();
    await viewer.page.getByRole('cell', { name: header.StudyDescription }).first().waitFor();
    await viewer.page.goto(`${server.url}?mrn=${header.PatientID}`);
    await viewer.page.getByRole('cell', { name: header.StudyDescription, exact: true }).first().click();
    await viewer.screenshot('study-list');
    await viewer.page.getByRole('button', { name: 'Retinal vessels' }).last().click();
    await viewer.settle();
    expect(await viewer.page.locator('.rv-viewport').textContent()).toContain('Left eye');
    await viewer.segment();
    expect(await labelmaps()).toHaveLength(2);

    await viewer.expand('Correct');
    const [before, [arteries, veins]] = [await labelmaps(), await viewer.row('Length, px')];
    await viewer.key('Shift+X');
    await viewer.press(PLACES.upperVein);
    const [arteriesAfter, veinsAfter] = await viewer.row('Length, px');
    expect(arteriesAfter - arteries).toBeGreaterThan(200);
    expect(veins - veinsAfter).toBeGreaterThan(200);
    const swapped = await labelmaps();
    await viewer.screenshot('swapped');
    await viewer.key('Control+z');
    expect(await labelmaps()).toEqual(before);
    await viewer.key('Control+Shift+z');
    expect(await labelmaps()).toEqual(swapped);
    await viewer.page.locator('[data-cy=undo-btn]').click();
    expect(await labelmaps()).toEqual(before);
  });

  test('paints two veins, joins them, and removes them by keyboard, leaving the arteries alone', async () => {
    await segmentLeftEye();
    const [[arteries], [, pieces]] = [await labelmaps(), await viewer.row('Components')];
    await viewer.key('b', '2', '[', '[', '[');
    await viewer.press(PLACES.fovea[0], PLACES.fovea[1]);
    await viewer.press(PLACES.fovea[2], PLACES.fovea[3]);
    expect((await viewer.row('Components'))[1]).toBe(pieces + 2);
    await viewer.key('j');
    await viewer.press(PLACES.fovea[1]);
    await viewer.press(PLACES.fovea[2]);
    expect((await viewer.row('Components'))[1]).toBe(pieces + 1);
    await viewer.key('d', 'Shift+ArrowRight', 'a');
    expect((await viewer.row('Components'))[1]).toBe(pieces);
    await viewer.key('Control+z');
    expect((await labelmaps())[0]).toBe(arteries);
  });

  test('measurements show their evidence and follow the disc and the vessels left out, and a repair can be rejected', async () => {
    await segmentLeftEye();
    const [crve] = await viewer.row('CRVE');
    expect(crve).toBeGreaterThan(120);
    expect(await viewer.panel.textContent()).toMatch(/Looks like a left eye.*Pixel Spacing/);
    await viewer.button('CRVE').click();
    await viewer.key('o');
    expect(
      countPixels(await viewer.drawn('markers'), (red, green, blue) => red < 60 && green > 200 && blue > 200),
    ).toBeGreaterThan(500);
    await viewer.screenshot('measurements');
    await viewer.press({ x: 105, y: 290 }, { x: 120, y: 280 });
    expect((await viewer.row('CRVE'))[0]).not.toBe(crve);
    const [moved] = await viewer.row('CRVE');
    await viewer.key('q');
    await viewer.press(PLACES.lowerTrunk);
    expect((await viewer.row('CRVE'))[0]).not.toBe(moved);
    await viewer.screenshot('left-out');
    await viewer.key('Escape');

    await viewer.expand('Review');
    await viewer.panel.getByRole('checkbox', { name: 'Show what repair inferred' }).check();
    await viewer.key('n');
    expect(await viewer.panel.getByRole('status').textContent()).toMatch(/^1 of \d+: \w+/);
    const before = await labelmaps();
    await viewer.key('p');
    await viewer.screenshot('repair');
    await viewer.button('Reject').click();
    expect(await labelmaps()).not.toEqual(before);
  });

  test('changing photograph, running again and reloading drop no correction, and the values can be had as files', async () => {
    const corrected = await correctLeftEye();
    await viewer.key('PageDown');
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
    await viewer.key('PageUp');

    const dialogs: string[] = [];
    viewer.page.on('dialog', (dialog) => void (dialogs.push(dialog.type()), dialog.dismiss()));
    await viewer.button('Segment again').click();
    await viewer.page.reload();
    await viewer.panel.getByText(/^Kept in this browser/).waitFor();
    expect(dialogs).toEqual(['confirm']);
    expect(await labelmaps()).toEqual(corrected);

    const text = async (button: string) => new TextDecoder().decode((await viewer.download(button)).bytes);
    const [crve] = await viewer.row('CRVE');
    const [columns, values] = (await text('CSV')).split('\n').map((line) => line.split(','));
    expect(columns).toEqual(expect.arrayContaining(['crae_px', 'crve_um', 'avr']));
    expect(values.some((value) => Math.abs(Number(value) - crve) < 0.051)).toBe(true);
    expect(JSON.stringify(JSON.parse(await text('JSON')))).toContain('crve_um');
    expect(await text('Printable report')).toContain(`${crve.toFixed(1)} µm`);
  });

  test('a store that is refused, partly refused or cut off says so, and trying again leaves no doubles', async () => {
    const corrected = await correctLeftEye();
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
      `{ const real = fetch; fetch = async (url, options) => { if (options?.method !== 'POST') return real(url, options); fetch = real; await real(url, options); throw new TypeError(); }; }`,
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

  test('a fresh page finds the same masks and figures on the left eye only, still editable', async () => {
    const [corrected, figures] = [await correctLeftEye(), await tables()];
    expect(await store()).toBe('');
    const { requests } = viewer;
    await viewer.close();
    await openLeftEye();
    await viewer.panel.getByText(/^Saved result · /).waitFor();
    expect(await labelmaps()).toEqual(corrected);
    expect(await tables()).toBe(figures);
    expect(countPixels(await viewer.drawn('markers'), (_, __, ___, alpha) => alpha > 0)).toBeGreaterThan(5_000);
    await viewer.expand('Saved report');
    const [crve] = await viewer.row('CRVE');
    expect(await viewer.panel.getByLabel('Saved values').textContent()).toContain(`${crve.toFixed(1)} µm`);
    await viewer.screenshot('reopened');

    await viewer.key('e', '1');
    await viewer.press(PLACES.upperVein, { x: 400, y: 60 });
    const erased = await labelmaps();
    expect([erased[0] === corrected[0], erased[1] === corrected[1]]).toEqual([false, true]);
    await viewer.key('Control+z');
    await viewer.key('PageDown');
    await viewer.page.locator('.rv-viewport', { hasText: 'Right eye' }).waitFor();
    expect(await labelmaps()).toEqual([]);
    expect([server.output(), ...requests, ...viewer.requests].join()).not.toContain(PASSWORD);
    expect(
      [...requests, ...viewer.requests].filter(
        (request) => !request.includes(server.url.slice(0, -1)) && !request.includes(' data:'),
      ),
    ).toEqual([]);
  });

  test("a store never supersedes a colleague's reading unseen", async () => {
    await segmentLeftEye();
    const ana = viewer;
    await store();
    await openLeftEye(browser);
    await viewer.panel.getByText(/^Saved result · /).waitFor();
    await viewer.panel.getByLabel('Save as reader').fill('Ben');
    await viewer.page.locator('.rv-notice').click();
    await viewer.key('x');
    await viewer.press(PLACES.upperVein);
    await store();
    const bens = await labelmaps();

    await viewer.close();

    viewer = ana;
    await viewer.key('b');
    await viewer.press(...PLACES.fovea);
    const questions: string[] = [];
    viewer.page.once('dialog', (dialog) => void (questions.push(dialog.message()), dialog.dismiss()));
    await store();
    expect(questions).toEqual([expect.stringMatching(/have not seen: .*Ben/)]);
    expect(await orthanc.files('SEG')).toHaveLength(2);
    await viewer.screenshot('colleague');
    viewer.page.once('dialog', (dialog) => void dialog.accept());
    await viewer.button('Open').first().click();
    await viewer.panel.getByText(/^Saved result · .*Ben/).waitFor();
    expect(await labelmaps()).toEqual(bens);
  });

  test("another writer's label map opens as a result, and serves as a reference", async () => {
    const { header } = await photographOf('secondary-capture.dcm');
    await orthanc.add(bytesOf(writeWithHighdicom('LABELMAP', 'secondary-capture.dcm')));
    viewer = await Viewer.open(profile, `${server.url}retinal-vessels?StudyInstanceUIDs=${header.StudyInstanceUID}`);
    await viewer.panel.getByText(/^Saved result · /).waitFor();
    await viewer.settle();
    expect(await viewer.row('Components')).toEqual([1, 1]);
    await viewer.button('Score against').click();
    await viewer.panel.getByRole('table', { name: 'Scores' }).waitFor();
    expect((await viewer.row('Dice, %'))[0]).toBeLessThan(5);
  });
});
