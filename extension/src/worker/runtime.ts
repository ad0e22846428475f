import type * as Ort from 'onnxruntime-web';
import { networkOf, type Network } from '../../../src/inference/network.ts';
import { POWER_PREFERENCE } from './adapter.ts';
import { BUILDS, MAX_THREADS, type BrowserBackend } from './builds.ts';
import { assetUrl } from './weights.ts';

export interface Runtime {
  backend: BrowserBackend;
  threads: number;
  open(weights: Uint8Array): Promise<Network>;
}

/** Fetches onnxruntime, once a worker. */
export async function loadRuntime(backend: BrowserBackend): Promise<Runtime> {
  const { script, wasm } = BUILDS[backend];
  const ort = (await import(/* webpackIgnore: true */ assetUrl(script))) as typeof Ort;
  const threads = self.crossOriginIsolated ? Math.min(MAX_THREADS, navigator.hardwareConcurrency) : 1;
  const paths = { mjs: assetUrl(`${wasm}.js`), wasm: assetUrl(`${wasm}.wasm`) };
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = threads;
  ort.env.wasm.wasmPaths = paths;
  if (backend === 'webgpu') {
    ort.env.webgpu.powerPreference = POWER_PREFERENCE;
    // Left to onnxruntime, this download would be part of opening a network, and a slow line would pass for a hung GPU.
    const response = await fetch(paths.wasm);
    if (!response.ok) throw new Error(`The server does not have ${wasm}.wasm.`);
    ort.env.wasm.wasmBinary = await response.arrayBuffer();
  }
  const options = { executionProviders: [backend], logSeverityLevel: 3 as const };
  return {
    backend,
    threads,
    open: async (weights) => networkOf(await ort.InferenceSession.create(weights, options), ort.Tensor),
  };
}
