import { readFileSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { modelPath } from '../../library/model.ts';
import { MODEL_NAMES } from '../../src/inference/models.ts';
import { describeWith } from '../support/programs.ts';
import { runtimePage } from '../support/runtime-page.ts';
import { CHROMIUM, serveViewer, type RunningViewer } from '../support/viewer.ts';
import { compareBackends, launchWithWebGpu, PASSES, subjectOf } from '../support/webgpu.ts';

const passes = JSON.parse(readFileSync(PASSES, 'utf8')) as Record<string, { subject: string }>;
// Without a GPU a vessel graph takes minutes, so `npm run webgpu` records its pass.
const toRun = MODEL_NAMES.filter((name) => name === 'disc' || passes[name]?.subject !== subjectOf(name));

describeWith(CHROMIUM)('the shipped graphs on WebGPU', () => {
  let server: RunningViewer;
  let browser: Browser;

  beforeAll(async () => {
    [server, browser] = await Promise.all([serveViewer(), launchWithWebGpu()]);
  });
  afterAll(async () => {
    await browser?.close();
    server?.process.kill();
  });

  test.each(toRun)(
    "%s gives WebAssembly's logits of the sample",
    async (name) => {
      expect(await compareBackends(browser, server.url, modelPath(name))).toMatchObject({ agrees: true });
    },
    1_200_000,
  );

  test('WebGPU takes every node of every network, and leaves none to the CPU', async () => {
    const page = await runtimePage(browser, server.url, 'webgpu', MODEL_NAMES.map(modelPath));
    for (const graph of MODEL_NAMES.keys()) {
      const opening = `openGraph(${graph}, { extra: { session: { disable_cpu_ep_fallback: '1' } } })`;
      expect(await page.evaluate(`${opening}.then(({ outputNames }) => outputNames)`)).toEqual(['logits']);
    }
  });
});
