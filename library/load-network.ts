import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import type * as Ort from 'onnxruntime-common';
import { InputError, messageOf } from '../src/errors.ts';
import type { Backend } from '../src/inference/models.ts';
import { networkOf, type Network } from '../src/inference/network.ts';

export { modelPath } from './model.ts';

interface Runtime {
  backend: Backend;
  Tensor: Ort.TensorConstructor;
  open(file: string, threads: number): Promise<Ort.InferenceSession>;
}

// Otherwise onnxruntime-node reports each session to Microsoft, with an ID for the computer.
process.env.ORT_DISABLE_TELEMETRY ??= '1';

let runtime: Promise<Runtime> | undefined;

export async function loadNetwork(
  file: string,
  threads = availableParallelism(),
): Promise<Network & { backend: Backend }> {
  // onnxruntime-node has no build for some computers, Intel Macs among them.
  const { backend, Tensor, open } = await (runtime ??= nativeRuntime().catch(wasmRuntime));
  const session = await open(file, threads).catch((error: unknown) => {
    throw new InputError(`The network cannot be loaded: ${messageOf(error)}`, { cause: error });
  });
  return { ...networkOf(session, Tensor), backend };
}

async function nativeRuntime(): Promise<Runtime> {
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const open: Runtime['open'] = (file, threads) =>
    InferenceSession.create(file, {
      intraOpNumThreads: threads,
      logSeverityLevel: 3,
      // The pattern takes a second set of buffers, 180 MB, and saves no time.
      enableMemPattern: false,
      // Spinning threads would take the cores that decoding and writing need.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    });
  return { backend: 'native', Tensor, open };
}

async function wasmRuntime(): Promise<Runtime> {
  const { env, InferenceSession, Tensor } = await import('onnxruntime-web');
  const open: Runtime['open'] = async (file, threads) => {
    // All sessions share the threads that the first one starts.
    env.wasm.numThreads ??= threads;
    return InferenceSession.create(await readFile(file), { logSeverityLevel: 3 });
  };
  return { backend: 'wasm', Tensor, open };
}
