// Times graphs in the browser's own onnxruntime, without the viewer around them.
import type { Browser } from 'playwright-core';
import type { BrowserBackend } from '../../extension/src/worker/builds.ts';
import { median } from '../../src/statistics.ts';
import { runtimePage } from '../../test/support/runtime-page.ts';

const TURNS = 5;

/** Each graph's median pass, in milliseconds. They take turns, so that a change in the machine's load falls on all. */
export async function timeGraphs(
  browser: Browser,
  url: string,
  backend: BrowserBackend,
  files: string[],
): Promise<number[]> {
  const page = await runtimePage(browser, url, backend, files);
  const times = await page.evaluate<number[][]>(`(async () => {
    const sessions = [];
    while (sessions.length < ${files.length}) sessions.push(await openGraph(sessions.length));
    const rgb = new ort.Tensor('float32', new Float32Array(3 * 1024 ** 2).map(Math.random), [1, 3, 1024, 1024]);
    const times = sessions.map(() => []);
    for (let turn = 0; turn <= ${TURNS}; turn++) {
      for (const [i, session] of sessions.entries()) {
        const started = performance.now();
        await session.run({ rgb });
        if (turn > 0) times[i].push(performance.now() - started);
      }
    }
    return times;
  })()`);
  await page.close();
  return times.map(median);
}
