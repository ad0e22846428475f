import type { InferenceSession, TensorConstructor } from 'onnxruntime-common';
import { InputError } from '../errors.ts';

/** A network from square, planar RGB in [0, 1] to planes of logits of the same side. */
export interface Network {
  side: number;
  run(rgb: Float32Array): Promise<Float32Array>;
}

/** Wraps a session of onnxruntime-web or onnxruntime-node. */
export function networkOf(session: InferenceSession, Tensor: TensorConstructor): Network {
  const input = session.inputMetadata.find(({ name }) => name === 'rgb');
  const [, channels, side, columns] = input?.isTensor ? input.shape : [];
  if (channels !== 3 || typeof side !== 'number' || side !== columns || !session.outputNames.includes('logits')) {
    throw new InputError('The network must take "rgb" of shape 1 × 3 × S × S, with S fixed, and give "logits".');
  }
  return {
    side,
    async run(rgb) {
      const { logits } = await session.run({ rgb: new Tensor('float32', rgb, [1, 3, side, side]) });
      const values = logits.data as Float32Array;
      let total = 0;
      for (let i = 0; i < values.length; i++) total += values[i];
      if (!Number.isFinite(total)) throw new Error('The network gave values that are not finite.');
      return values;
    },
  };
}
