import { BACKEND_LABELS, type Backend } from '../inference/models.ts';
import { code } from './codes.ts';
import type { Dataset } from './dataset.ts';

export const backendText = (backend: Backend): string => `backend=${backend}`;

/** A SEG names its backend as equipment, since programs compare its Algorithm Parameters as a whole. */
export function describeBackend(backend?: Backend): object | undefined {
  return (
    backend && {
      ContributingEquipmentSequence: {
        PurposeOfReferenceCodeSequence: code('DCM', '109102', 'Processing Equipment'),
        Manufacturer: 'ONNX Runtime',
        ContributionDescription: backendText(backend),
      },
    }
  );
}

/** Archives may add equipment of their own. */
export function readBackend(dataset: Dataset): Backend | undefined {
  const texts = dataset.items('ContributingEquipmentSequence').map((item) => item.text('ContributionDescription'));
  return (Object.keys(BACKEND_LABELS) as Backend[]).find((backend) => texts.includes(backendText(backend)));
}
