import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { MODELS, type ModelName } from '../../../src/inference/models.ts';
import { DownloadError } from './errors.ts';

export function assetUrl(file: string): string {
  return new URL(file, self.location.href).href;
}

/** The checksum is in the address, so the browser's cache may keep the file for good. */
export async function fetchWeights(name: ModelName, onProgress: (share: number) => void): Promise<Uint8Array> {
  const { file, bytes: length, sha256: checksum } = MODELS[name];
  for (const cache of ['force-cache', 'reload'] as const) {
    const bytes = await download(assetUrl(`${file}?sha256=${checksum}`), cache, length, onProgress).catch(
      () => undefined,
    );
    if (bytes && bytesToHex(sha256(bytes)) === checksum) return bytes;
  }
  throw new DownloadError(`The network ${file} could not be fetched from the server, or does not match its checksum.`);
}

async function download(
  url: string,
  cache: RequestCache,
  length: number,
  onProgress: (share: number) => void,
): Promise<Uint8Array | undefined> {
  onProgress(0);
  const response = await fetch(url, { cache });
  if (!response.ok || !response.body) return undefined;
  const bytes = new Uint8Array(length);
  const reader = response.body.getReader();
  for (let at = 0; ;) {
    const { value } = await reader.read();
    if (!value || at + value.length > length) return bytes;
    bytes.set(value, at);
    onProgress((at += value.length) / length);
  }
}
