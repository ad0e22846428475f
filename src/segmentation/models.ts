import manifest from '../../models/manifest.json';

export const MODELS = manifest.networks;
export type ModelName = keyof typeof MODELS;
export type VesselModelName = Exclude<ModelName, 'disc'>;

/** How a set of masks came about. SEG and SR record it. */
export interface Provenance {
  algorithm: string;
  version: string;
  isRepaired: boolean;
  isEdited: boolean;
}

const ALGORITHMS: Record<VesselModelName, string> = { tffm: 'TFFM', baseline: 'TFFM baseline' };

export function provenanceOf(model: VesselModelName): Provenance {
  return { algorithm: ALGORITHMS[model], version: manifest.version, isRepaired: false, isEdited: false };
}
