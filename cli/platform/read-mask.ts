import type { VesselMasks } from '../../src/classes';
import { masksFromLabels } from '../../src/evaluation/labels';
import { sharpReader } from './raster';

export async function readMasks(bytes: Uint8Array): Promise<VesselMasks> {
  return masksFromLabels(await sharpReader.decode(bytes));
}
