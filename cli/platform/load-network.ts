import { availableParallelism } from 'node:os';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { InputError, messageOf } from '../../src/errors';
import { networkOf, type Network } from '../../src/segmentation/network';

export { modelPath } from './model';

export async function loadNetwork(file: string, threads = availableParallelism()): Promise<Network> {
  // Spinning threads would take the cores that decoding and writing need.
  const extra = { session: { intra_op: { allow_spinning: '0' } } };
  const session = await InferenceSession.create(file, { intraOpNumThreads: threads, logSeverityLevel: 3, extra }).catch(
    (error: unknown) => {
      throw new InputError(`The network cannot be loaded: ${messageOf(error)}`, { cause: error });
    },
  );
  return networkOf(session, Tensor);
}
