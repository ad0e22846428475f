import type { Browser, Page } from 'playwright-core';
import { BUILDS, MAX_THREADS, type BrowserBackend } from '../../extension/src/worker/builds.ts';
import type { Network } from '../../src/inference/network.ts';

/** A bare page of the viewer's site. Its `openGraph(i, options)` gives a session of the i-th file, and `ort` is the runtime. */
export async function runtimePage(
  browser: Browser,
  url: string,
  backend: BrowserBackend,
  files: string[],
): Promise<Page> {
  const page = await browser.newPage();
  await page.route('**/graph/*', (route) =>
    route.fulfill({ path: files[Number(route.request().url().split('/').pop())] }),
  );
  await page.goto(new URL('site.json', url).href);
  const { script, wasm } = BUILDS[backend];
  await page.evaluate(`(async () => {
    const asset = (file) => new URL('tffm/' + file, location.href).href;
    window.ort = await import(asset('${script}'));
    ort.env.wasm.numThreads = Math.min(${MAX_THREADS}, navigator.hardwareConcurrency);
    ort.env.wasm.wasmPaths = { mjs: asset('${wasm}.js'), wasm: asset('${wasm}.wasm') };
    window.openGraph = (i, options) => ort.InferenceSession.create('graph/' + i, { executionProviders: ['${backend}'], ...options });
  })()`);
  return page;
}

/** A graph in the browser's own onnxruntime, called from here. It lasts until the browser closes. */
export async function browserNetwork(
  browser: Browser,
  url: string,
  backend: BrowserBackend,
  file: string,
): Promise<Network> {
  const page = await runtimePage(browser, url, backend, [file]);
  const side = await page.evaluate<number>(
    'openGraph(0).then((opened) => (window.session = opened).inputMetadata[0].shape[3])',
  );
  return {
    side,
    async run(rgb) {
      await page.route('**/rgb', (route) => route.fulfill({ body: Buffer.from(rgb.buffer) }), { times: 1 });
      const logits = await page.evaluate<string>(`(async () => {
        const rgb = new Float32Array(await (await fetch('rgb')).arrayBuffer());
        const { logits } = await session.run({ rgb: new ort.Tensor('float32', rgb, [1, 3, ${side}, ${side}]) });
        return new Uint8Array(logits.data.buffer).toBase64();
      })()`);
      return new Float32Array(new Uint8Array(Buffer.from(logits, 'base64')).buffer);
    },
  };
}
