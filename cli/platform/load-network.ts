import { availableParallelism } from 'node:os';
import path from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { MODELS, type ModelName } from '../../src/segmentation/models';
import { networkOf, type Network } from '../../src/segmentation/network';
import { PACKAGE_ROOT } from './package-root';

export function modelPath(name: ModelName): string {
  return path.join(PACKAGE_ROOT, 'models', MODELS[name].file);
}

export async function loadNetwork(file: string, threads = availableParallelism()): Promise<Network> {
  // Spinning threads would take the cores that decoding and writing need.
  const extra = { session: { intra_op: { allow_spinning: '0' } } };
  return networkOf(
    await InferenceSession.create(file, { intraOpNumThreads: threads, logSeverityLevel: 3, extra }),
    Tensor,
  );
}
