// Times real OHIF in Chromium, by the clicks of a reader. It uses the GPU where the browser has one.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import sharp from 'sharp';
import { launchChromium, serveViewer, Viewer } from '../../test/support/viewer';
import { markdownTable } from '../generated-docs';
import { scratchFolder } from '../scratch-folder';
import type { Sample } from './ours';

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

  const first = await press('s', 'Connectivity');
  const warm = await press('s', 'Connectivity');
  const [, backend, network, all] =
    /(Web[^·]+) · network ([\d.]+) s · in all ([\d.]+) s/.exec((await viewer.panel.textContent()) ?? '') ?? [];

  await page.evaluate(
    'window.longest = 0; new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (longest = Math.max(longest, duration)))).observe({ type: "longtask" })',
  );
  await page.keyboard.press('b');
  const dab = async (table: string): Promise<number> => {
    // A dab on the same place would change nothing, and cost nothing.
    for (let step = 0; step < 4; step++) await page.keyboard.press('Shift+ArrowRight');
    await viewer.settle();
    return press('a', table);
  };
  const edits = [await dab('Connectivity'), await dab('Connectivity'), await dab('Connectivity')];
  const measured = await dab('Measurements');
  const longest = await page.evaluate<number>('longest');
  const megabytes = await pageMegabytes(browser);
  await viewer.screenshot(`bench-${sample.title.replace(/\W+/g, '-')}`);
  await page.close();

  const seconds = (milliseconds: number): string => (milliseconds / 1000).toFixed(2);
  return {
    Backend: backend,
    'Open the file (s)': seconds(opened),
    'First key to masks and metrics (s)': seconds(first),
    'The same, warm (s)': seconds(warm),
    'of which the network': network,
    'of which preparing, landmarks, quality and repair': (Number(all) - Number(network)).toFixed(2),
    'Edit to markers and metrics (ms)': edits.sort((a, b) => a - b)[1].toFixed(0),
    'Edit to measurements (ms)': measured.toFixed(0),
    'Longest main-thread task while editing (ms)': longest ? longest.toFixed(0) : 'under 50',
    'Resident memory of the page and its workers (MB)': megabytes.toFixed(0),
  };
}

export async function viewerTable(samples: Sample[]): Promise<string> {
  const flags = ['--enable-gpu', '--enable-unsafe-webgpu'];
  const [server, browser] = await Promise.all([serveViewer(), launchChromium(...flags)]);
  try {
    const columns: Record<string, string>[] = [];
    for (const sample of samples) columns.push(await columnOf(browser, server.url, sample));
    const rows = Object.keys(columns[0]).map((row) => [row, ...columns.map((column) => column[row])]);
    return markdownTable([`Chromium ${browser.version().split('.')[0]}`, ...samples.map(({ title }) => title)], rows);
  } finally {
    await browser.close();
    server.process.kill();
  }
}
