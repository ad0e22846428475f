import { transfer } from 'comlink';
import { stringify } from 'csv-stringify/browser/esm/sync';
import { mapClasses, type ByClass, type VesselMasks } from '../../../src/classes';
import { readSeg } from '../../../src/dicom/read-seg';
import { readSr } from '../../../src/dicom/read-sr';
import { writePhotograph } from '../../../src/dicom/write';
import { writeSeg } from '../../../src/dicom/write-seg';
import { writeSr } from '../../../src/dicom/write-sr';
import { InputError } from '../../../src/errors';
import { masksFromLabels } from '../../../src/evaluation/labels';
import { scoreMasks } from '../../../src/evaluation/score';
import { analyseConnectivity } from '../../../src/graph/connectivity';
import { buildVesselGraph, type VesselGraph } from '../../../src/graph/vessel-graph';
import type { Mask } from '../../../src/image/image';
import { listFile } from '../../../src/listing';
import { measureVessels, type MeasureInput, type Measurements } from '../../../src/measure/measure';
import { readPhotograph, type NamedBytes, type Photograph, type Source } from '../../../src/photograph';
import { CSV_OPTIONS } from '../../../src/report/csv';
import { reportPage } from '../../../src/report/page';
import type { Row } from '../../../src/report/rows';
import { findFieldOfView, type FieldOfView } from '../../../src/segmentation/field-of-view';
import type { Provenance } from '../../../src/segmentation/models';
import { browserReader } from './browser-raster';
import { encodePicture } from './encode-picture';

const THUMBNAIL_SIDE = 256;
const REPORT_SIDE = 1200;

async function bytesOf(file: File): Promise<NamedBytes> {
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

let recent: ByClass<{ mask: Mask; graph: VesselGraph }> = {};

/** Most edits touch one class, so the other's graph is kept. */
function graphsOf(masks: VesselMasks): ByClass<VesselGraph> {
  recent = mapClasses(masks, (mask, name) => {
    const known = recent[name];
    return known && isSameMask(known.mask, mask) ? known : { mask, graph: buildVesselGraph(mask) };
  });
  return mapClasses(recent, ({ graph }) => graph);
}

function isSameMask(a: Mask, b: Mask): boolean {
  return a.width === b.width && indexedDB.cmp(a.data, b.data) === 0;
}

export const analysis = {
  list: async (file: File) => listFile(await bytesOf(file), browserReader),

  async open(file: File, frame: number) {
    const photograph = await readPhotograph(await bytesOf(file), browserReader, frame);
    return transfer({ photograph, field: findFieldOfView(photograph.image) }, [photograph.image.data.buffer]);
  },

  async thumbnail(file: File, frame: number) {
    return encodePicture((await readPhotograph(await bytesOf(file), browserReader, frame)).image, THUMBNAIL_SIDE);
  },

  connectivity: (masks: VesselMasks, field: FieldOfView) => analyseConnectivity(masks, field, graphsOf(masks)),

  measure: (input: MeasureInput) => measureVessels({ ...input, graphs: graphsOf(input.masks) }),
  scoreMasks,

  /** Undefined if the picture is not a mask. */
  async readLabels(file: File) {
    const image = await browserReader.decode((await bytesOf(file)).bytes);
    try {
      return masksFromLabels(image);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  },

  readSeg: async (file: File, source: Source) => readSeg((await bytesOf(file)).bytes, source),
  readSr: async (file: File) => readSr((await bytesOf(file)).bytes),
  writeSeg,
  writeSr,
  csv: (rows: Row[]) => stringify(rows, CSV_OPTIONS),
  report: async ({ image, ...source }: Photograph, result: Measurements, provenance: Provenance) =>
    reportPage({ result, source, provenance, picture: await encodePicture(image, REPORT_SIDE) }),
  writePhotograph,
};
