// Times real OHIF in Chromium, by the clicks of a reader. It uses the GPU where the browser has one.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import sharp from 'sharp';
import { modelPath } from '../../library/model.ts';
import { launchChromium, serveViewer, Viewer } from '../../test/support/viewer.ts';
import { markdownTable } from '../generated-docs.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { timeGraphs } from './browser-networks.ts';
import type { Sample } from './ours.ts';

const WARM = 'The same, warm (s)';

/** From the last input event to the first moment that a condition holds, timed inside the page. */
async function timeInPage(viewer: Viewer, act: () => Promise<unknown>, isDone: string): Promise<number> {
  await viewer.page.evaluate(`window.timing = new Promise((resolve) => {
    let started;
    addEventListener('keydown', () => (started = performance.now()), { capture: true, once: true });
    new MutationObserver((_, observer) => {
      if (!started || !(${isDone})) return;
      observer.disconnect();
      resolve(performance.now() - started);
    }).observe(document.body, { subtree: true, attributes: true, childList: true });
  }); undefined`);
  await act();
  const milliseconds = await viewer.page.evaluate<number>('timing');
  await viewer.settle();
  return milliseconds;
}

const isCurrent = (table: string): string =>
  `!document.querySelector('.rv-panel progress') && document.querySelector('table[aria-label=${table}][aria-busy=false]')`;

/** A reader looks before pressing the key, and the viewer prepares meanwhile. */
const LOOKING_MS = 3000;

const WATCH_SCRIPTS = `window.longest = 0;
new PerformanceObserver((list) => {
  for (const { invoker, duration } of list.getEntries().flatMap(({ scripts }) => scripts)) {
    if (invoker !== 'FrameRequestCallback') longest = Math.max(longest, duration);
  }
}).observe({ type: 'long-animation-frame' })`;

const PAN = `(async () => {
  const viewport = services.cornerstoneViewportService.getCornerstoneViewport('retina-left');
  const medians = [];
  while (medians.length < 2) {
    const times = [];
    while (times.length < 7) {
      const started = performance.now();
      viewport.setPan([10 * times.length, 0]);
      viewport.render();
      await new Promise((resolve) => viewport.element.addEventListener('CORNERSTONE_IMAGE_RENDERED', resolve, { once: true }));
      times.push(performance.now() - started);
    }
    medians.push(times.sort((a, b) => a - b)[3]);
    commandsManager.runCommand('toggleVesselDisplay', { name: 'showMarkers' });
  }
  return medians;
})()`;

async function pageMegabytes(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const pages = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', pages.join()], { encoding: 'utf8' });
  return (Math.max(...kilobytes.trim().split(/\s+/).map(Number)) * 1024) / 1e6;
}

async function columnOf(browser: Browser, url: string, sample: Sample): Promise<Record<string, string>> {
  // The viewer reads no TIFF, which DRIVE is.
  const file = path.join(scratchFolder(), 'timed.jpg');
  await sharp(sample.file).jpeg({ quality: 95 }).toFile(file);
  const viewer = await Viewer.open(browser, url);
  const { page } = viewer;
  page.setDefaultTimeout(90_000);
  await viewer.settle();
  const opening = performance.now();
  await page.locator('.rv-panel input[type=file]').setInputFiles(file);
  await page.locator('.rv-viewport[aria-busy=false]', { hasText: path.basename(file) }).waitFor();
  const opened = performance.now() - opening;
  const press = (key: string, table: string) => timeInPage(viewer, () => page.keyboard.press(key), isCurrent(table));

  await viewer.settle();
  await page.waitForTimeout(LOOKING_MS);
  await page.evaluate(WATCH_SCRIPTS);
  const first = await press('s', 'Connectivity');
  const warm = await press('s', 'Connectivity');
  const [, backend, network, all] =
    /(Web[^·]+) · network ([\d.]+) s · in all ([\d.]+) s/.exec((await viewer.panel.textContent()) ?? '') ?? [];

  await page.keyboard.press('b');
  const dab = async (table: string): Promise<number> => {
    // A dab on the same place would change nothing, and cost nothing.
    for (let step = 0; step < 4; step++) await page.keyboard.press('Shift+ArrowRight');
    await viewer.settle();
    return press('a', table);
  };
  const edits = [await dab('Connectivity'), await dab('Connectivity'), await dab('Connectivity')];
  const measured = await dab('Measurements');
  const [withMarkers, without] = await page.evaluate<number[]>(PAN);
  const longest = await page.evaluate<number>('longest');
  const megabytes = await pageMegabytes(browser);
  await viewer.screenshot(`bench-${sample.title.replace(/\W+/g, '-')}`);
  await page.close();

  const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(2);
  return {
    Backend: backend,
    'Open the file (s)': seconds(opened),
    'First key to masks and metrics (s)': seconds(first),
    [WARM]: seconds(warm),
    'of which the network': network,
    'of which masks, quality and repair': (Number(all) - Number(network)).toFixed(2),
    'Edit to markers and metrics (ms)': edits.sort((a, b) => a - b)[1].toFixed(0),
    'Edit to measurements (ms)': measured.toFixed(0),
    'Longest script, other than drawing a frame (ms)': longest.toFixed(0),
    'A frame of panning, with and without markers (ms)': `${withMarkers.toFixed(0)}, ${without.toFixed(0)}`,
    'Resident memory of the page and its workers (MB)': megabytes.toFixed(0),
  };
}

/** @param untuned A graph to compare with. */
export async function viewerTable(samples: Sample[], untuned?: string): Promise<string> {
  const flags = ['--enable-gpu', '--enable-unsafe-webgpu'];
  const [server, browser] = await Promise.all([serveViewer(), launchChromium(...flags)]);
  try {
    const columns: Record<string, string>[] = [];
    for (const sample of samples) columns.push(await columnOf(browser, server.url, sample));
    const rows = Object.keys(columns[0]).map((row) => [row, ...columns.map((column) => column[row])]);
    const backend = columns[0].Backend === 'WebGPU' ? 'webgpu' : 'wasm';
    const graphs = [modelPath('tffm'), modelPath('baseline'), ...(untuned ? [untuned] : [])];
    const [tffm, baseline, slow] = await timeGraphs(browser, server.url, backend, graphs);
    const passes = {
      'One pass of TFFM (ms)': tffm.toFixed(0),
      'Baseline (ms)': baseline.toFixed(0),
      "TFFM's cost": `${(100 * (tffm / baseline - 1)).toFixed(0)}%`,
      ...(untuned && { 'The untuned graph (ms)': slow.toFixed(0) }),
    };
    if (untuned) {
      const ratios = columns.map((column) => (slow / 1000 / Number(column[WARM])).toFixed(1));
      rows.push(["The untuned graph's pass alone, over our warm time", ...ratios]);
    }
    return [
      markdownTable([`Chromium ${browser.version().split('.')[0]}`, ...samples.map(({ title }) => title)], rows),
      markdownTable(Object.keys(passes), [Object.values(passes)]),
    ].join('\n\n');
  } finally {
    await browser.close();
    server.process.kill();
  }
}
