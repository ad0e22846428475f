import { transfer } from 'comlink';
import { stringify } from 'csv-stringify/browser/esm/sync';
import { readSeg } from '../../../src/dicom/read-seg.ts';
import { readSr } from '../../../src/dicom/read-sr.ts';
import { writeSeg } from '../../../src/dicom/write-seg.ts';
import { writeSr } from '../../../src/dicom/write-sr.ts';
import { writePhotograph } from '../../../src/dicom/write.ts';
import { masksFromLabels, NotAMask } from '../../../src/evaluation/labels.ts';
import { scoreMasks } from '../../../src/evaluation/score.ts';
import { analyseConnectivity } from '../../../src/graph/connectivity.ts';
import type { ByClass } from '../../../src/image/classes.ts';
import type { Runs } from '../../../src/image/components.ts';
import { findFieldOfView, type FieldOfView } from '../../../src/image/field-of-view.ts';
import type { Photograph, Source } from '../../../src/image/photograph.ts';
import type { Provenance } from '../../../src/inference/models.ts';
import { measureVessels, type MeasureInput, type Measurements } from '../../../src/measure/measure.ts';
import { listFile } from '../../../src/pipeline/listing.ts';
import { readPhotograph, type NamedBytes } from '../../../src/pipeline/read-photograph.ts';
import { CSV_OPTIONS } from '../../../src/report/csv.ts';
import { reportPage } from '../../../src/report/page.ts';
import type { Row } from '../../../src/report/rows.ts';
import { browserReader } from './browser-raster.ts';
import { encodePicture } from './encode-picture.ts';
import { traceMasks } from './traced-masks.ts';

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
