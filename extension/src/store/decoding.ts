import { InputError, messageOf } from '../../../src/errors.ts';
import type { FieldOfView } from '../../../src/image/field-of-view.ts';
import type { Photograph, Source } from '../../../src/image/photograph.ts';
import type { KeyedImage } from '../worker/inference.ts';
import type { Store } from './store.ts';

export interface DecodedPhotograph {
  photograph: Photograph;
  field: FieldOfView;
  source: Source;
  pixels: KeyedImage;
}

let decodings = 0;

/** A photograph appears together with the work that the browser kept, so nothing new can be begun over it. */
export function decoded(store: Store, id: string): Promise<DecodedPhotograph> {
  const cache = store.cacheOf(id);
  const decode = async (): Promise<DecodedPhotograph> => {
    const { instance, frame } = store.get(id);
    const file = await store.platform.retrieve(instance);
    const { photograph, field, fingerprint } = await store.platform.call((api) => api.open(file, frame));
    const { image, ...source } = photograph;
    if (source.header.SOPInstanceUID !== instance.SOPInstanceUID)
      throw new InputError('The file has changed since it was listed.');
    // A browser that cannot be read cannot be written either, and that failure is shown.
    const copy = store.get(id).work
      ? undefined
      : await store.copies.read(id, source, fingerprint).catch(() => undefined);
    store.update(id, { photograph, field, fileName: file.name, refusal: undefined, work: store.get(id).work ?? copy });
    return { photograph, field, source, pixels: { key: ++decodings, image } };
  };
  return (cache.decoding ??= decode().catch((error: unknown) => {
    cache.decoding = undefined;
    store.update(id, { refusal: messageOf(error) });
    throw error;
  }));
}
