import type { DicomFile } from '../../../src/dicom/write.ts';
import { findSaved } from '../commands/opening.ts';
import type { Reading } from '../reading/reading.ts';
import type { Session } from '../reading/session.ts';

/**
 * Lists an object that was just saved among the photograph's stored results. OHIF does not ask the archive again,
 * and a photograph that has been freed must come back with its corrections.
 */
export async function rememberSaved(
  session: Session,
  reading: Reading,
  { bytes, SOPInstanceUID }: DicomFile,
): Promise<void> {
  const file = new File([bytes as BlobPart], `${SOPInstanceUID}.dcm`);
  const listed = await session.worker.call((api) => api.list(file));
  session.catalogue.add({ ...listed, read: async () => file });
  session.readings.registerStored(listed.header);
  await findSaved(session, reading);
}
