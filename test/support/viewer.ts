import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { chromium, type Browser, type BrowserContext, type Locator, type Page } from 'playwright-core';
import sharp from 'sharp';
import type { Point, Size } from '../../src/image/image.ts';
import { onPath, ROOT, type Need } from './programs.ts';

const executablePath = onPath('chromium', 'chromium-browser', 'google-chrome');
export const CHROMIUM: Need = {
  name: 'chromium',
  isMet: executablePath !== undefined,
  install: 'apt-get install chromium',
};

export function launchChromium(...flags: string[]): Promise<Browser> {
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader', '--disable-quic', ...flags] });
}

const SCREEN = { viewport: { width: 1440, height: 900 } };

/** Tests that share a profile are spared the weights' download and check. `Viewer.close` clears its readings. */
export const newProfile = (browser: Browser): Promise<BrowserContext> => browser.newContext(SCREEN);

export interface RunningViewer {
  url: string;
  output(): string;
  process: ChildProcess;
}

/** The built `tffm view`, as users run it. */
export async function serveViewer(...args: string[]): Promise<RunningViewer> {
  const child = spawn(process.execPath, [path.join(ROOT, 'bin/tffm.js'), 'view', '--port', '0', ...args]);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const exited = once(child, 'exit');
  while (!/Viewer: \S+\n/.test(output)) {
    await Promise.race([once(child.stdout, 'data'), exited]);
    if (child.exitCode !== null) throw new Error(output);
  }
  return { url: /Viewer: (\S+)/.exec(output)![1], output: () => output, process: child };
}

/** Sets the extension's customisations in the site that the page is about to open. */
export async function customise(page: Page, settings: object): Promise<void> {
  const entries = Object.entries(settings).map(([name, value]) => [`retinalVessels.${name}`, { $set: value }]);
  await page.route('**/site.json', async (route) => {
    const site = await (await route.fetch()).json();
    await route.fulfill({ json: { ...site, customizations: Object.fromEntries(entries) } });
  });
}

export interface Pixels extends Size {
  data: Buffer;
}

/** A page on the viewer, driven as a reader would. */
export class Viewer {
  readonly page: Page;
  readonly errors: string[] = [];
  readonly requests: string[] = [];
  readonly panel: Locator;

  constructor(page: Page) {
    this.page = page;
    this.panel = page.getByRole('region', { name: 'Retinal vessels' });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    page.context().on('request', (request) => this.requests.push(`${request.method()} ${request.url()}`));
  }

  /** In a profile, or in a fresh one of a browser. */
  static async open(
    browser: Browser | BrowserContext,
    url: string,
    prepare?: (page: Page) => Promise<unknown>,
  ): Promise<Viewer> {
    const viewer = new Viewer(await browser.newPage(SCREEN));
    await prepare?.(viewer.page);
    await viewer.page.goto(url);
    return viewer;
  }

  /** Leaves the page, and clears the readings that the browser kept. Returns the page's address. */
  async leave(): Promise<string> {
    const address = this.page.url();
    await this.page.goto('about:blank');
    const devtools = await this.page.context().newCDPSession(this.page);
    await devtools.send('Storage.clearDataForOrigin', { origin: new URL(address).origin, storageTypes: 'indexeddb' });
    return address;
  }

  async close(): Promise<void> {
    await this.leave();
    await this.page.close();
  }

  button(name: string): Locator {
    return this.panel.getByRole('button', { name, exact: true });
  }

  async expand(section: string): Promise<void> {
    await this.panel
      .locator('summary', { hasText: section })
      .evaluate((summary) => summary.parentElement!.setAttribute('open', ''));
  }

  /** Until the photograph is drawn, nothing is running, and the figures match the masks. */
  async settle(): Promise<void> {
    await this.page.waitForFunction(() => {
      const refusal = document.querySelector('.rv-placeholder[role=alert]');
      if (refusal) throw new Error(refusal.textContent!);
      return (
        document.querySelector('.rv-viewport') &&
        !document.querySelector(
          '.rv-panel :is(progress, [aria-busy=true]), .rv-viewport[aria-busy=true], .rv-placeholder',
        )
      );
    });
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }

  async segment(): Promise<void> {
    await this.button('Segment').click();
    await this.panel.getByRole('table', { name: 'Connectivity' }).or(this.panel.getByRole('alert')).waitFor();
    await this.settle();
  }

  async row(label: string): Promise<number[]> {
    const cells = await this.panel
      .locator('tr', { has: this.page.getByText(label, { exact: true }) })
      .first()
      .locator('td')
      .allTextContents();
    return cells.map(parseFloat);
  }

  async download(button: string): Promise<{ name: string; bytes: Uint8Array }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    await this.settle();
    return { name: download.suggestedFilename(), bytes: new Uint8Array(readFileSync(await download.path())) };
  }

  /** The members of a zip, by their kind: source, seg and sr. */
  async downloadZip(button = 'Export DICOM SEG'): Promise<Record<string, Uint8Array>> {
    const members = Object.entries(unzipSync((await this.download(button)).bytes));
    return Object.fromEntries(members.map(([name, bytes]) => [name.split('.').at(-2), bytes]));
  }

  async key(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  /** Until a viewport shows a photograph with this in its title. */
  async showing(title: string): Promise<void> {
    await this.page.locator('.rv-viewport', { hasText: title }).first().waitFor();
    await this.settle();
  }

  async downloadRow(): Promise<Record<string, string>> {
    return parse<Record<string, string>>((await this.download('CSV')).bytes, { columns: true })[0];
  }

  async drop(...files: { name: string; bytes: Uint8Array; type?: string }[]): Promise<void> {
    const encoded = files.map(({ bytes, ...file }) => ({ ...file, base64: Buffer.from(bytes).toString('base64') }));
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const { name, type, base64 } of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name, { type }));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, encoded);
  }

  /** What Cornerstone drew, or our markers over it, as RGBA. */
  async drawn(layer: 'picture' | 'markers', side = 0): Promise<Pixels> {
    const canvas = this.page
      .locator('.rv-viewport')
      .nth(side)
      .locator(layer === 'picture' ? 'canvas.cornerstone-canvas' : '.rv-overlay');
    // OHIF draws again a moment after a change of layout, so wait until the picture stands still.
    let [url, previous] = ['', '?'];
    while (url !== previous) {
      await this.settle();
      [previous, url] = [url, await canvas.evaluate((element: HTMLCanvasElement) => element.toDataURL())];
    }
    const { data, info } = await sharp(Buffer.from(url.split(',')[1], 'base64'))
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { data, width: info.width, height: info.height };
  }

  /** The SHA-256 of each labelmap that Cornerstone holds for a viewport. */
  labelmapChecksums(viewportId = 'retina-left'): Promise<string[]> {
    return this.page
      .evaluate(`Promise.all(services.segmentationService.getSegmentationRepresentations('${viewportId}').map(async ({ segmentationId }) => {
      const [imageId] = services.segmentationService.getSegmentation(segmentationId).representationData.Labelmap.imageIds;
      const { actor } = services.cornerstoneViewportService.getCornerstoneViewport('${viewportId}').getActors().find(({ referencedId }) => referencedId === imageId);
      const digest = await crypto.subtle.digest('SHA-256', actor.getMapper().getInputData().getPointData().getScalars().getData());
      return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
    }))`);
  }

  /** Where Cornerstone itself puts pixels of the photograph, on its canvas. */
  onCanvas(points: Point[], viewportId = 'retina-left'): Promise<Point[]> {
    return this.page.evaluate(
      `${JSON.stringify(points)}.map(({ x, y }) => services.cornerstoneViewportService.getCornerstoneViewport('${viewportId}').worldToCanvas([x, y, 0])).map(([x, y]) => ({ x, y }))`,
    );
  }

  /** Clicks one pixel of the photograph, or drags through several. */
  async press(...points: Point[]): Promise<void> {
    const box = (await this.page.locator('.rv-overlay').first().boundingBox())!;
    for (const [i, { x, y }] of (await this.onCanvas(points)).entries()) {
      await this.page.mouse.move(box.x + x, box.y + y);
      if (i === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
    await this.settle();
  }

  async screenshot(name: string): Promise<void> {
    const folder = path.join(ROOT, 'test/screenshots');
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: path.join(folder, `${name}.png`), animations: 'disabled' });
  }
}

export function countPixels(
  { data }: Pixels,
  matches: (red: number, green: number, blue: number, alpha: number) => boolean,
): number {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) if (matches(data[at], data[at + 1], data[at + 2], data[at + 3])) count++;
  return count;
}
