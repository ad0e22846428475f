import type { Browser, Page } from 'playwright-core';
import { BUILDS, MAX_THREADS, type Backend } from '../../extension/src/worker/builds';

/** A bare page of the viewer's site. Its `openGraph(i, options)` gives a session of the i-th file, and `ort` is the runtime. */
export async function runtimePage(browser: Browser, url: string, backend: Backend, files: string[]): Promise<Page> {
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
