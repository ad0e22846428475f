import type { VesselClass } from '../image/classes.ts';

export interface Code {
  CodeValue: string;
  CodingSchemeDesignator: string;
  CodeMeaning: string;
}

export function code(scheme: string, value: string, meaning: string): Code {
  return { CodeValue: value, CodingSchemeDesignator: scheme, CodeMeaning: meaning };
}

export const CLASS_CODES: Record<VesselClass, Code> = {
  artery: code('SCT', '51114001', 'Artery'),
  vein: code('SCT', '29092000', 'Vein'),
  vessel: code('SCT', '59820001', 'Blood Vessel'),
};

export const SIDE_CODES = { L: code('SCT', '7771000', 'Left'), R: code('SCT', '24028007', 'Right') };
export const RETINA = code('SCT', '5665001', 'Retina');
export const ARTIFICIAL_INTELLIGENCE = code('DCM', '123110', 'Artificial Intelligence');
