import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../src/errors.ts';
import { MODELS, provenanceOf, type ModelName, type Provenance } from '../src/inference/models.ts';
import { PACKAGE_ROOT } from './package-root.ts';

export interface Model {
  name: string;
  file: string;
  sha256: string;
  provenance: Provenance;
  isShipped: boolean;
}

export function modelPath(name: ModelName): string {
  return path.join(PACKAGE_ROOT, 'models', MODELS[name].file);
}

/** @param choice `tffm`, `baseline` or the path of an ONNX file. */
export function resolveModel(choice: string): Model {
  if (choice === 'tffm' || choice === 'baseline') {
    return {
      name: choice,
      file: modelPath(choice),
      sha256: MODELS[choice].sha256,
      provenance: provenanceOf(choice),
      isShipped: true,
    };
  }
  if (!existsSync(choice))
    throw new InputError(`The model must be tffm, baseline or an ONNX file. There is no ${choice}.`);
  const sha256 = createHash('sha256').update(readFileSync(choice)).digest('hex');
  const provenance = {
    algorithm: 'Custom network',
    version: `sha256:${sha256.slice(0, 16)}`,
    isRepaired: false,
    isEdited: false,
  };
  return { name: path.basename(choice), file: path.resolve(choice), sha256, provenance, isShipped: false };
}
