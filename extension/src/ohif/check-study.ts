import { PHOTOGRAPH_MODALITIES } from '../../../src/dicom/sop-classes.ts';
import { t } from '../translate.ts';

/** Whether the mode suits a study, from the modalities that the study list knows. */
export function checkStudy(modalities: string): { valid: boolean; description: string } {
  const present = modalities.split(/[\\/,]\s*/).filter(Boolean);
  // Some archives do not list modalities.
  if (present.length === 0 || present.some((modality) => PHOTOGRAPH_MODALITIES.includes(modality))) {
    return { valid: true, description: t('Available') };
  }
  return { valid: false, description: t('No photograph, only {modalities}', { modalities: present.join(', ') }) };
}
