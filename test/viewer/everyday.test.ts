import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Browser, BrowserContext } from 'playwright-core';
import { sharpReader } from '../../library/raster.ts';
import { scratchFolder } from '../../scripts/scratch-folder.ts';
import { describeFile } from '../../src/pipeline/read-photograph.ts';
import { defocus } from '../measure/support/degrade.ts';
import { bytesOf, photographOf, PLACES, SAMPLE } from '../support/photographs.ts';
import { describeWith, ROOT } from '../support/programs.ts';
import { dicomOf, sharpOf } from '../support/variants.ts';
import {
  CHROMIUM,
  countPixels,
  customise,
  launchChromium,
  newProfile,
  serveViewer,
  Viewer,
  type RunningViewer,
} from '../support/viewer.ts';

describeWith(CHROMIUM)("a reader's day with a folder", () => {
  let server: RunningViewer;
  let browser: Browser;
  let profile: BrowserContext;
  let viewer: Viewer;
  let folder: string;
  const studies: Record<string, string> = {};

  async function open(...names: string[]): Promise<void> {
    const route = names.length > 0 ? `retinal-vessels?StudyInstanceUIDs=${names.map((name) => studies[name])}` : '';
    viewer = await Viewer.open(profile, server.url + route, async (page) => {
      await page.setViewportSize({ width: 1366, height: 768 });
      await customise(page, { segmentAhead: false });
    });
    if (route) await viewer.settle();
  }
  const onSide = (side: string, call: string) =>
    viewer.page.evaluate<never>(`services.cornerstoneViewportService.getCornerstoneViewport('retina-${side}').${call}`);
  const sides = async (count: number) => {
    await viewer.page.waitForFunction(`document.querySelectorAll('.rv-viewport').length === ${count}`);
    await viewer.drawn('picture', count - 1);
  };

  beforeAll(async () => {
    folder = scratchFolder();
    const [left, right] = await Promise.all(
      ['pair-left.dcm', 'pair-right.dcm'].map(async (name) => (await photographOf(name)).image),
    );
    const files = {
      'pair-left.dcm': bytesOf('pair-left.dcm'),
      'pair-right.dcm': bytesOf('pair-right.dcm'),
      'other.dcm': dicomOf(right, { PatientID: 'OTHER-7', PatientName: 'Other^Patient', StudyDate: '20250102' }),
      'blurred.dcm': dicomOf(await defocus(left, 6)),
      'smith/left.png': await sharpOf(left).png().toBuffer(),
      'smith/right.jpg': await sharpOf(right).jpeg().toBuffer(),
      'jones/left.png': await sharpOf(left).flip().png().toBuffer(),
    };
    for (const [name, bytes] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), bytes);
      studies[name] = (await describeFile({ name, bytes }, sharpReader)).StudyInstanceUID;
    }
    [server, browser] = await Promise.all([serveViewer(folder), launchChromium()]);
    profile = await newProfile(browser);
  });
  afterEach(async () => {
    await viewer.close();
    expect(viewer.errors).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    server?.process.kill();
  });

  test('the study list shows folders, patient IDs and dates, searches folders, and shows where the keyboard is', async () => {
    await open();
    const { page } = viewer;
    for (const text of ['smith/left.png', 'jones/left.png', 'OTHER-7', '02-Jan-2025'])
      await page.getByRole('cell', { name: text }).first().waitFor();
    for (let tabs = 0; tabs < 40 && !(await page.evaluate('document.activeElement.matches("tr")')); tabs++)
      await page.keyboard.press('Tab');
    expect(
      await page.evaluate('[document.activeElement.tagName, getComputedStyle(document.activeElement).outlineStyle]'),
    ).toEqual(['TR', 'solid']);
    await viewer.screenshot('folder-list');
    await page.keyboard.press('Enter');
    await viewer.settle();
    await page.goto(`${server.url}?patientName=smith`);
    await page.getByText('1-2 of 2').waitFor();
  });

  test("a folder's photographs can be paged through, and a JPEG's own zip opens on it", async () => {
    await open('smith/left.png');
    await viewer.key('PageDown');
    await viewer.showing('smith/right.jpg');
    await viewer.segment();
    const [zip, shown] = [await viewer.download('Export DICOM SEG'), await viewer.labelmapChecksums()];
    await viewer.close();
    await open('smith/left.png');
    await viewer.drop(zip);
    await viewer.panel.getByText(/^Saved result · /).waitFor();
    await viewer.showing('smith/right.jpg');
    expect([await viewer.labelmapChecksums(), await viewer.page.locator('[data-sonner-toast]').count()]).toEqual([
      shown,
      0,
    ]);
  });

  test('a double click on Segment is one run, the verdict and main values need no scrolling, and far markers go', async () => {
    await open('pair-left.dcm');
    await viewer.button('Segment').dblclick();
    await viewer.panel.getByText('Segmented.').waitFor();
    await viewer.settle();
    await viewer.screenshot('laptop');
    const scroller = (await viewer.page.locator('.rv-scroll').boundingBox())!;
    const table = (await viewer.panel.getByRole('table', { name: 'Measurements' }).boundingBox())!;
    expect(table.y + table.height).toBeLessThan(scroller.y + scroller.height);
    expect(await viewer.panel.getByRole('group', { name: 'Verdict' }).textContent()).toMatch(
      /^Gradable.*Looks like a left eye/,
    );

    const scale = viewer.panel.getByLabel('µm per pixel');
    for (const text of ['6,5', 'abc']) {
      await scale.fill(text);
      await scale.press('Enter');
      await viewer.settle();
      expect(await scale.inputValue()).toBe('6.5');
    }
    expect(await viewer.panel.getByRole('alert').textContent()).toContain('must be a number');

    const marked = async () => countPixels(await viewer.drawn('markers'), (_, __, ___, alpha) => alpha > 0);
    expect(await marked()).toBeGreaterThan(3000);
    await viewer.key(...Array<string>(8).fill('-'));
    await viewer.screenshot('zoomed-out');
    expect(await marked()).toBe(0);
  });

  test('a photograph that is not gradable says so at once, at the top', async () => {
    await open('blurred.dcm');
    await viewer.segment();
    expect(await viewer.panel.getByRole('group', { name: 'Verdict' }).textContent()).toMatch(/^Not gradable\..*\w+/);
    await viewer.screenshot('not-gradable');
  });

  test('corrections and their undo history are back after Back, a reload and a crash', async () => {
    const expectMasks = async (masks: string[]) => {
      await viewer.panel.getByRole('table', { name: 'Connectivity' }).waitFor();
      await viewer.settle();
      expect(await viewer.labelmapChecksums()).toEqual(masks);
    };
    await open('pair-left.dcm');
    await viewer.segment();
    const plain = await viewer.labelmapChecksums();
    await viewer.key('x');
    await viewer.press(PLACES.upperVein);
    const corrected = await viewer.labelmapChecksums();

    await viewer.page.locator('[data-cy=return-to-work-list]').click();
    await viewer.page.getByRole('cell', { name: 'OTHER-7' }).waitFor();
    await viewer.page.goBack();
    await expectMasks(corrected);
    await viewer.page.reload();
    await expectMasks(corrected);
    await viewer.key('Control+z');

    const crashed = viewer.page.waitForEvent('crash');
    (await profile.newCDPSession(viewer.page)).send('Page.crash').catch(() => undefined);
    await crashed;
    await open('pair-left.dcm');
    await expectMasks(plain);
    await viewer.key('Control+Shift+z');
    await expectMasks(corrected);
  });

  test('two patients side by side have headings that tell them apart, and a warning', async () => {
    await open('other.dcm', 'pair-left.dcm');
    await viewer.segment();
    await viewer.key('PageDown');
    await viewer.showing('Left eye');
    await viewer.segment();
    await viewer.key('PageUp');
    await viewer.button('Two photographs side by side').click();
    await viewer.panel.getByText('two different patients').waitFor();
    expect(await viewer.panel.textContent()).toMatch(/A: Photograph · 2025-01-02 · OTHER-7B: Left eye.* · \d{4}-/);
    await sides(2);
    await viewer.screenshot('two-patients');
  });

  test('the place, the turn and the brightness stay through Compare and through maximising a side', async () => {
    await open('pair-left.dcm');
    await viewer.segment();
    await viewer.key('+', '+', '+', 'r', 'ArrowRight', 'ArrowDown');
    const outlook = async (side: string) => {
      const { focalPoint, viewUp } = (await onSide(side, 'getCamera()')) as Record<string, number[]>;
      return [...focalPoint.slice(0, 2), ...viewUp, await onSide(side, 'getZoom()')].map(
        (value) => Math.round(20 * value) / 20 + 0,
      );
    };
    const place = await outlook('left');
    expect(Math.hypot(place[0] - 320, place[1] - 320)).toBeGreaterThan(30);
    await viewer.key('c');
    await sides(2);
    expect([await outlook('left'), await outlook('right')]).toEqual([place, place]);
    await onSide('left', 'setProperties({ voiRange: { lower: 20, upper: 150 } })');
    expect(await onSide('right', 'getProperties().voiRange')).toEqual({ lower: 20, upper: 150 });

    const [size, without] = [
      await onSide('right', 'getCamera().parallelScale'),
      await viewer.labelmapChecksums('retina-right'),
    ];
    for (const count of [1, 2, 1, 2]) {
      await viewer.page.locator('.rv-viewport').last().dblclick();
      await sides(count);
      expect([await outlook('right'), await viewer.labelmapChecksums('retina-right')]).toEqual([place, without]);
    }
    expect(await onSide('right', 'getCamera().parallelScale')).toBeCloseTo(size, 0);
    await viewer.screenshot('compare-turned');
    await viewer.key('c');
    await sides(1);
    expect(await outlook('left')).toEqual(place);
  });

  test('one thumbnail on both sides is compared, and Enter opens a thumbnail', async () => {
    await open('pair-left.dcm');
    await viewer.segment();
    await viewer.button('Two photographs side by side').click();
    await sides(2);
    await viewer.page.locator('.rv-viewport').last().click();
    await viewer.page.locator('[data-cy=study-browser-thumbnail]').first().press('Enter');
    await viewer.page.getByText('Without TFFM', { exact: true }).waitFor();
    await sides(2);
    expect(await viewer.row('Components')).toHaveLength(6);
    expect(await viewer.labelmapChecksums('retina-right')).toHaveLength(2);
  });

  test('five bad files give five causes that stay, and a dropped folder opens', async () => {
    await open('pair-left.dcm');
    const bad = ['refuse-ct.dcm', 'refuse-truncated.dcm', 'a.txt', 'b.png', 'c.zip'];
    await viewer.drop(
      ...bad.map((name) => ({ name, bytes: name.endsWith('.dcm') ? bytesOf(name) : Buffer.from('text') })),
    );
    const notice = viewer.page.locator('[data-sonner-toast]', { hasText: '5 files were not opened' });
    for (const name of bad) expect(await notice.innerText()).toMatch(new RegExp(`^${name}: \\w`, 'm'));
    expect(await notice.innerText()).toContain('c.zip: The zip cannot be unpacked');
    await viewer.screenshot('five-refused');

    const data = { items: [], files: [path.join(folder, 'jones')], dragOperationsMask: 1 };
    const devtools = await viewer.page.context().newCDPSession(viewer.page);
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
    await viewer.showing('jones/left.png');
    await notice.getByRole('button', { name: 'Close' }).last().click();
    await notice.waitFor({ state: 'detached' });
  });

  test('a mask that is dropped with its photograph scores it', async () => {
    await open();
    await viewer.page.getByRole('cell', { name: 'OTHER-7' }).waitFor();
    await viewer.drop(
      { name: 'truth.png', bytes: bytesOf(path.join(ROOT, 'models/golden/tffm.png')) },
      { name: 'retina.jpg', bytes: bytesOf(SAMPLE) },
    );
    await viewer.panel.getByRole('table', { name: 'Scores' }).waitFor();
    expect((await viewer.row('Dice, %'))[0]).toBeGreaterThan(99);
  });
});
