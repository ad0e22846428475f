import manifest from '../../models/manifest.json' with { type: 'json' };

export const MODELS = manifest.networks;
export type ModelName = keyof typeof MODELS;
export type VesselModelName = Exclude<ModelName, 'disc'>;
export const MODEL_NAMES: ModelName[] = ['disc', 'tffm', 'baseline'];

/** What ran a network: onnxruntime-web on the GPU or the CPU, or onnxruntime-node on the CPU. */
export const BACKEND_LABELS = { webgpu: 'WebGPU', wasm: 'WebAssembly', native: 'native CPU' } as const;
export type Backend = keyof typeof BACKEND_LABELS;

/** How a set of masks came about. SEG and SR record it. */
export interface Provenance {
  algorithm: string;
  version: string;
  /** Absent where a stored result does not say. */
  backend?: Backend;
  isRepaired: boolean;
  isEdited: boolean;
}

const ALGORITHMS: Record<VesselModelName, string> = { tffm: 'TFFM', baseline: 'TFFM baseline' };

export function provenanceOf(model: VesselModelName, backend?: Backend): Provenance {
  return { algorithm: ALGORITHMS[model], version: manifest.version, backend, isRepaired: false, isEdited: false };
}

/** The releases that recorded no backend gave wrong masks on WebGPU. */
export function mayBeMiscomputed({ algorithm, backend }: Provenance): boolean {
  return backend === undefined && Object.values(ALGORITHMS).includes(algorithm);
}
