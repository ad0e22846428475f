import { unzipSync, zipSync } from 'fflate';
import { InputError } from '../../../src/errors.ts';
import { t } from '../translate.ts';

const MAX_UNZIPPED_BYTES = 1e9;

export function zipFiles(files: Record<string, Uint8Array>): Blob {
  return new Blob([zipSync(files, { level: 0 }) as BlobPart], { type: 'application/zip' });
}

/** So that an export opens again as it was saved. Archives inside the archive are left out. */
export async function unzipFiles(zip: File): Promise<File[]> {
  let total = 0;
  const members = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
    filter({ name, originalSize }) {
      if ((total += originalSize) > MAX_UNZIPPED_BYTES) throw new InputError(t('The archive unpacks to over 1 GB.'));
      return !/(\/|\.zip)$|(^|\/)\./i.test(name);
    },
  });
  return Object.entries(members).map(([name, bytes]) => new File([bytes as BlobPart], name));
}
