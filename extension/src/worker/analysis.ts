import { transfer } from 'comlink';
import { stringify } from 'csv-stringify/browser/esm/sync';
import type { ByClass } from '../../../src/classes';
import { readSeg } from '../../../src/dicom/read-seg';
import { readSr } from '../../../src/dicom/read-sr';
import { writePhotograph } from '../../../src/dicom/write';
import { writeSeg } from '../../../src/dicom/write-seg';
import { writeSr } from '../../../src/dicom/write-sr';
import { masksFromLabels, NotAMask } from '../../../src/evaluation/labels';
import { scoreMasks } from '../../../src/evaluation/score';
import { analyseConnectivity } from '../../../src/graph/connectivity';
import type { Runs } from '../../../src/image/components';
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
import { traceMasks } from './traced-masks';

const THUMBNAIL_SIDE = 256;
const REPORT_SIDE = 1200;

async function bytesOf(file: File): Promise<NamedBytes> {
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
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

  connectivity(runs: ByClass<Runs>, field: FieldOfView) {
    const { masks, graphs } = traceMasks(runs);
    return analyseConnectivity(masks, field, graphs);
  },

  measure: (runs: ByClass<Runs>, input: Omit<MeasureInput, 'masks'>) =>
    measureVessels({ ...input, ...traceMasks(runs) }),
  scoreMasks,

  /** Undefined if the picture is not a mask. */
  async readLabels(file: File) {
    const image = await browserReader.decode((await bytesOf(file)).bytes);
    try {
      return masksFromLabels(image);
    } catch (error) {
      if (error instanceof NotAMask) return undefined;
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
