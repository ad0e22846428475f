import type * as Ort from 'onnxruntime-web';
import { networkOf, type Network } from '../../../src/segmentation/network';
import { requireCorrectBackend } from '../../../src/segmentation/self-check';
import { BUILDS, MAX_THREADS, type Backend } from './builds';
import { assetUrl } from './weights';

export interface Runtime {
  backend: Backend;
  threads: number;
  open(weights: Uint8Array): Promise<Network>;
}

interface Gpu {
  requestAdapter(options: object): Promise<{
    info: { isFallbackAdapter?: boolean; vendor: string; architecture: string; description: string };
  } | null>;
}

/** A software adapter takes minutes where WebAssembly takes seconds, so it counts as none. */
export async function bestBackend(): Promise<Backend> {
  const adapter = await (navigator as { gpu?: Gpu }).gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return 'wasm';
  const { isFallbackAdapter, vendor, architecture, description } = adapter.info;
  return isFallbackAdapter || /swiftshader|llvmpipe|software|warp/i.test(`${vendor} ${architecture} ${description}`)
    ? 'wasm'
    : 'webgpu';
}

/** Starts onnxruntime, once a worker, and proves it on a small graph with a stored answer. */
export async function startRuntime(backend: Backend): Promise<Runtime> {
  const { script, wasm } = BUILDS[backend];
  const ort = (await import(/* webpackIgnore: true */ assetUrl(script))) as typeof Ort;
  const threads = self.crossOriginIsolated ? Math.min(MAX_THREADS, navigator.hardwareConcurrency) : 1;
  ort.env.logLevel = 'error';
  ort.env.webgpu.powerPreference = 'high-performance';
  ort.env.wasm.numThreads = threads;
  ort.env.wasm.wasmPaths = { mjs: assetUrl(`${wasm}.js`), wasm: assetUrl(`${wasm}.wasm`) };
  const open = async (weights: Uint8Array): Promise<Network> =>
    networkOf(
      await ort.InferenceSession.create(weights, { executionProviders: [backend], logSeverityLevel: 3 }),
      ort.Tensor,
    );
  const probe = await fetch(assetUrl('self-check.onnx'));
  await requireCorrectBackend(await open(new Uint8Array(await probe.arrayBuffer())));
  return { backend, threads, open };
}
