import type { Backend } from '../../../src/inference/models.ts';

export type BrowserBackend = Exclude<Backend, 'native'>;

/** The WebGPU build is twice the size and slower on the CPU, so each backend loads its own. */
export const BUILDS: Record<BrowserBackend, { script: string; wasm: string }> = {
  webgpu: { script: 'ort.webgpu.min.js', wasm: 'ort-wasm-simd-threaded.asyncify' },
  wasm: { script: 'ort.wasm.min.js', wasm: 'ort-wasm-simd-threaded' },
};

export const MAX_THREADS = 8;
