// Proves the shipped graphs and the whole viewer on WebGPU against WebAssembly, records the passes, and fills docs/backends.md.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import type { BrowserBackend } from '../extension/src/worker/builds.ts';
import { modelPath } from '../library/model.ts';
import { readSeg } from '../src/dicom/read-seg.ts';
import { classEntries } from '../src/image/classes.ts';
import { BACKEND_LABELS, MODEL_NAMES, MODELS } from '../src/inference/models.ts';
import { diceOf, photographOf, SAMPLE } from '../test/support/photographs.ts';
import { customise, serveViewer, Viewer } from '../test/support/viewer.ts';
import { compareBackends, launchWithWebGpu, LEAST_DICE, PASSES, subjectOf } from '../test/support/webgpu.ts';
import { fillPage, markdownTable } from './generated-docs.ts';

/** Enough for a software adapter. */
const PATIENCE_S = 3600;
const MEASURES = { disc_radius_px: 'Disc radius (px)', crae_um: 'CRAE (µm)', crve_um: 'CRVE (µm)', avr: 'AVR' };

async function graphTable(browser: Browser, url: string): Promise<string> {
  const passes: Record<string, object> = {};
  const rows: string[][] = [];
  for (const name of MODEL_NAMES) {
    const { agrees, dice, largestGap } = await compareBackends(browser, url, modelPath(name));
    console.log(name, { dice, largestGap });
    assert(agrees, `${name} differs between WebGPU and WebAssembly.`);
    passes[name] = { subject: subjectOf(name) };
    rows.push([`\`${MODELS[name].file}\``, dice.toFixed(5), largestGap.toFixed(4)]);
  }
  writeFileSync(PASSES, `${JSON.stringify(passes, undefined, 2)}\n`);
  return markdownTable(['Graph', 'Dice', 'Largest gap in a logit'], rows);
}

/** From the click until the masks and figures stand. */
async function secondsToSegment(viewer: Viewer, button: string): Promise<string> {
  const started = performance.now();
  await viewer.button(button).click();
  await viewer.button('Segment again').waitFor();
  await viewer.settle();
  return ((performance.now() - started) / 1000).toFixed(2);
}

/** Segment, Compare and Export, by the clicks of a reader. */
async function readSample(browser: Browser, url: string, backend: BrowserBackend) {
  const viewer = await Viewer.open(browser, url, (page) => customise(page, { backend, gpuTimeout: PATIENCE_S }));
  viewer.page.setDefaultTimeout(1000 * PATIENCE_S);
  await viewer.settle();
  const first = await secondsToSegment(viewer, 'Segment');
  await viewer.screenshot(`${backend}-segmented`);
  const again = await secondsToSegment(viewer, 'Segment again');
  const [, seconds] = /network ([\d.]+) s/.exec((await viewer.panel.textContent()) ?? '') ?? [];

  await viewer.button('Compare').click();
  await viewer.page.getByText('Without TFFM', { exact: true }).waitFor();
  await viewer.settle();
  assert.match((await viewer.panel.textContent()) ?? '', new RegExp(`Without: ${BACKEND_LABELS[backend]}`));
  const [withTffm, without] = await viewer.row('Components');
  await viewer.screenshot(`${backend}-compare`);
  await viewer.button('Compare').click();
  await viewer.page.getByText('Without TFFM', { exact: true }).waitFor({ state: 'detached' });
  await viewer.settle();

  const { seg: bytes } = await viewer.downloadZip();
  const seg = await readSeg(bytes, await photographOf(SAMPLE));
  const row = await viewer.downloadRow();
  assert.deepEqual([seg?.provenance.backend, row.backend, viewer.errors], [backend, backend, []]);
  await viewer.page.close();
  const figures = {
    ...Object.fromEntries(
      Object.entries(MEASURES).map(([column, label]) => [label, Number(row[column]).toPrecision(5)]),
    ),
    'Compare: artery components with and without TFFM': `${withTffm}, ${without}`,
    'Segment, at once on a first visit (s)': first,
    'Segment again (s)': again,
    'The network alone (s)': seconds,
  };
  return { masks: seg?.masks ?? {}, figures };
}

async function viewerTable(browser: Browser, url: string): Promise<string> {
  const [cpu, gpu] = [await readSample(browser, url, 'wasm'), await readSample(browser, url, 'webgpu')];
  const classes = classEntries(cpu.masks).map(([name, mask]) => {
    const other = gpu.masks[name];
    assert(other && diceOf(mask, other) >= LEAST_DICE, `The SEGs differ in the class ${name}.`);
    const differing = mask.data.filter((value, i) => value !== other.data[i]).length;
    return [`SEG: ${name} pixels that differ`, '', String(differing)];
  });
  const figures = Object.entries(cpu.figures).map(([label, value], i) => [label, value, Object.values(gpu.figures)[i]]);
  return markdownTable(['The viewer', 'WebAssembly', 'WebGPU'], [...classes, ...figures]);
}

async function describeSetup(browser: Browser, url: string): Promise<string> {
  const page = await browser.newPage();
  await page.goto(new URL('site.json', url).href);
  const adapter = await page.evaluate<string>(
    "navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }).then(({ info }) => `${info.vendor} ${info.architecture}`)",
  );
  return `Chromium ${browser.version()}, on the adapter "${adapter}".`;
}

async function main(): Promise<void> {
  const [server, browser] = await Promise.all([serveViewer(), launchWithWebGpu()]);
  try {
    const parts = [];
    for (const part of [describeSetup, graphTable, viewerTable]) parts.push(await part(browser, server.url));
    fillPage('backends.md', { agreement: parts.join('\n\n') });
    console.log(parts.join('\n\n'));
  } finally {
    await browser.close();
    server.process.kill();
  }
}

void main();
