import { unzipSync, zipSync, type UnzipFileFilter } from 'fflate';
import { InputError, messageOf } from '../../../src/errors.ts';
import { t } from '../translate.ts';

const MAX_UNZIPPED_BYTES = 1e9;

export function zipFiles(files: Record<string, Uint8Array>): Blob {
  return new Blob([zipSync(files, { level: 0 }) as BlobPart], { type: 'application/zip' });
}

/** So that an export opens again as it was saved. Zips inside the zip are left out. */
export async function unzipFiles(zip: File): Promise<File[]> {
  let total = 0;
  const filter: UnzipFileFilter = ({ name, originalSize }) => {
    if ((total += originalSize) > MAX_UNZIPPED_BYTES) throw new Error(t('it holds over 1 GB'));
    return !/(\/|\.zip)$|(^|\/)\./i.test(name);
  };
  try {
    const members = unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter });
    return Object.entries(members).map(([name, bytes]) => new File([bytes as BlobPart], name));
  } catch (error) {
    throw new InputError(t('The zip cannot be unpacked: {reason}.', { reason: messageOf(error) }));
  }
}
