import type * as Ort from 'onnxruntime-web';
import { networkOf, type Network } from '../../../src/segmentation/network';
import { POWER_PREFERENCE } from './adapter';
import { BUILDS, MAX_THREADS, type BrowserBackend } from './builds';
import { assetUrl } from './weights';

export interface Runtime {
  backend: BrowserBackend;
  threads: number;
  open(weights: Uint8Array): Promise<Network>;
}

const GPU_ERRORS = ['validation', 'out-of-memory', 'internal'] as const;

/** Fetches onnxruntime, once a worker. */
export async function loadRuntime(backend: BrowserBackend): Promise<Runtime> {
  const { script, wasm } = BUILDS[backend];
  const ort = (await import(/* webpackIgnore: true */ assetUrl(script))) as typeof Ort;
  const threads = self.crossOriginIsolated ? Math.min(MAX_THREADS, navigator.hardwareConcurrency) : 1;
  const paths = { mjs: assetUrl(`${wasm}.js`), wasm: assetUrl(`${wasm}.wasm`) };
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = threads;
  ort.env.wasm.wasmPaths = paths;
  const open = async (weights: Uint8Array): Promise<Network> =>
    networkOf(
      await ort.InferenceSession.create(weights, { executionProviders: [backend], logSeverityLevel: 3 }),
      ort.Tensor,
    );
  if (backend === 'wasm') return { backend, threads, open };

  ort.env.webgpu.powerPreference = POWER_PREFERENCE;
  // Left to onnxruntime, this download would be part of opening a network, and a slow line would pass for a hung GPU.
  const response = await fetch(paths.wasm);
  if (!response.ok) throw new Error(`The server does not have ${wasm}.wasm.`);
  ort.env.wasm.wasmBinary = await response.arrayBuffer();
  return {
    backend,
    threads,
    open: async (weights) => failingOnErrors(await open(weights), await ort.env.webgpu.device),
  };
}

/** WebGPU skips a command that it cannot carry out, and onnxruntime then returns whatever its buffers held. */
function failingOnErrors(network: Network, device: GPUDevice): Network {
  return {
    ...network,
    async run(rgb) {
      for (const kind of GPU_ERRORS) device.pushErrorScope(kind);
      const logits = await network.run(rgb);
      const error = (await Promise.all(GPU_ERRORS.map(() => device.popErrorScope()))).find(Boolean);
      if (error) throw new Error(`The GPU reported an error: ${error.message.split('\n')[0]}`);
      return logits;
    },
  };
}
