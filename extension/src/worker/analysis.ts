import { transfer, type Remote } from 'comlink';
import { stringify } from 'csv-stringify/browser/esm/sync';
import { readSeg, type SegContent } from '../../../src/dicom/read-seg.ts';
import { readSr } from '../../../src/dicom/read-sr.ts';
import { readReading, writeReadingSeg, writeReadingSr } from '../../../src/dicom/reading.ts';
import { contentUids } from '../../../src/dicom/uid.ts';
import { writePhotograph } from '../../../src/dicom/write.ts';
import { looksLikeLabels, masksFromLabels } from '../../../src/evaluation/labels.ts';
import { scoreMasks } from '../../../src/evaluation/score.ts';
import { analyseConnectivity } from '../../../src/graph/connectivity.ts';
import type { ByClass } from '../../../src/image/classes.ts';
import type { Runs } from '../../../src/image/components.ts';
import { findFieldOfView, type FieldOfView } from '../../../src/image/field-of-view.ts';
import type { RgbImage } from '../../../src/image/image.ts';
import type { Source } from '../../../src/image/photograph.ts';
import type { Photograph } from '../../../src/image/photograph.ts';
import type { RasterReader } from '../../../src/image/raster.ts';
import type { Measurements } from '../../../src/measure/measure.ts';
import { measureVessels, type MeasureInput } from '../../../src/measure/measure.ts';
import { listFile } from '../../../src/pipeline/listing.ts';
import { readPhotograph, type NamedBytes } from '../../../src/pipeline/read-photograph.ts';
import type { ReaderChoices } from '../../../src/reading/choices.ts';
import type { Reading } from '../../../src/reading/reading.ts';
import { CSV_OPTIONS } from '../../../src/report/csv.ts';
import { readingPage } from '../../../src/report/reading.ts';
import type { Row } from '../../../src/report/rows.ts';
import { traceMasks } from './traced-masks.ts';

const THUMBNAIL_SIDE = 256;
const REPORT_SIDE = 1200;
const FINGERPRINT_SAMPLES = 10_007;

export type AnalysisApi = Omit<Remote<ReturnType<typeof analysisWith>>, symbol>;

async function bytesOf(file: File): Promise<NamedBytes> {
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** Any other file's UID already follows from its content, and its pixels may differ with the browser's decoder. */
function fingerprintOf({ isDicom, image: { data } }: Photograph): string {
  const sample = (_: unknown, i: number): number => data[Math.floor((i * data.length) / FINGERPRINT_SAMPLES)];
  return isDicom ? contentUids(Uint8Array.from({ length: FINGERPRINT_SAMPLES }, sample))('pixels') : '';
}

/** @param encode Gives a data URL of at most that side. */
export function analysisWith(reader: RasterReader, encode: (image: RgbImage, side: number) => Promise<string>) {
  return {
    list: async (file: File) => listFile(await bytesOf(file), reader),

    async open(file: File, frame: number) {
      const photograph = await readPhotograph(await bytesOf(file), reader, frame);
      return transfer(
        { photograph, field: findFieldOfView(photograph.image), fingerprint: fingerprintOf(photograph) },
        [photograph.image.data.buffer],
      );
    },

    async thumbnail(file: File, frame: number) {
      return encode((await readPhotograph(await bytesOf(file), reader, frame)).image, THUMBNAIL_SIDE);
    },

    connectivity(runs: ByClass<Runs>, field: FieldOfView) {
      const { masks, graphs } = traceMasks(runs);
      return analyseConnectivity(masks, field, graphs);
    },

    measure: (runs: ByClass<Runs>, input: Omit<MeasureInput, 'masks'>) =>
      measureVessels({ ...input, ...traceMasks(runs) }),
    scoreMasks,

    /** Undefined if the file is not a mask. */
    async readLabels(file: File) {
      const image = await reader.decode((await bytesOf(file)).bytes);
      return looksLikeLabels(image) ? masksFromLabels(image) : undefined;
    },

    /** Undefined if it is another photograph's. */
    async describeSeg(file: File, source: Source): Promise<Omit<SegContent, 'masks'> | undefined> {
      const seg = await readSeg((await bytesOf(file)).bytes, source);
      return seg && { ...seg, ...{ masks: undefined } };
    },

    readReading: async (file: File, source: Source, field: FieldOfView, choices?: ReaderChoices) =>
      readReading((await bytesOf(file)).bytes, source, field, choices),
    readSr: async (file: File) => readSr((await bytesOf(file)).bytes),
    writeReadingSeg,
    writeReadingSr,
    writePhotograph,
    csv: (rows: Row[]) => stringify(rows, CSV_OPTIONS),
    report: async (image: RgbImage, reading: Reading, values: Measurements) =>
      readingPage(reading, values, await encode(image, REPORT_SIDE)),
  };
}
