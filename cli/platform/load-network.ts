import { availableParallelism } from 'node:os';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { InputError, messageOf } from '../../src/errors';
import { networkOf, type Network } from '../../src/segmentation/network';

export { modelPath } from './model';

export async function loadNetwork(file: string, threads = availableParallelism()): Promise<Network> {
  const session = await InferenceSession.create(file, {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    // The pattern takes a second set of buffers, 180 MB, and saves no time.
    enableMemPattern: false,
    // Spinning threads would take the cores that decoding and writing need.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  }).catch((error: unknown) => {
    throw new InputError(`The network cannot be loaded: ${messageOf(error)}`, { cause: error });
  });
  return networkOf(session, Tensor);
}
