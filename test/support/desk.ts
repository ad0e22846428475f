// The viewer's store in Node, on the real networks and the real worker's code. Only the archive is a list.
import { IDBFactory } from 'fake-indexeddb';
import 'fake-indexeddb/auto';
import { useTool } from '../../extension/src/store/correcting.ts';
import { openDroppedSeg, sortDropped } from '../../extension/src/store/dropped.ts';
import { showPhotograph } from '../../extension/src/store/opening.ts';
import type { Platform } from '../../extension/src/store/platform.ts';
import type { ArchiveAccess } from '../../extension/src/store/platform.ts';
import { exportReading, type ExportFormat } from '../../extension/src/store/saving.ts';
import { segment } from '../../extension/src/store/segmenting.ts';
import { Store } from '../../extension/src/store/store.ts';
import type { Tool } from '../../extension/src/store/view.ts';
import { analysisWith } from '../../extension/src/worker/analysis.ts';
import type { NetworkOutput } from '../../extension/src/worker/inference.ts';
import { toDataUrl } from '../../library/encode.ts';
import { loadNetwork } from '../../library/load-network.ts';
import { modelPath } from '../../library/model.ts';
import { sharpReader } from '../../library/raster.ts';
import type { DicomFile } from '../../src/dicom/write.ts';
import type { Point, RgbImage } from '../../src/image/image.ts';
import { findLandmarks } from '../../src/inference/landmarks.ts';
import type { VesselModelName } from '../../src/inference/models.ts';
import { prepare } from '../../src/inference/prediction.ts';
import type { Measurements } from '../../src/measure/measure.ts';
import { readingStartOf, runPipeline } from '../../src/pipeline/pipeline.ts';
import { describeFile } from '../../src/pipeline/read-photograph.ts';
import type { Reading } from '../../src/reading/reading.ts';
import { quantitiesOf } from '../../src/report/rows.ts';
import { sha256 } from './highdicom.ts';
import { bytesOf } from './photographs.ts';

const analysis = analysisWith(sharpReader, toDataUrl);
const outputs = new Map<string, Promise<NetworkOutput>>();

/** The networks run once for each photograph of a test file. */
export function networkOutput(image: RgbImage, model: VesselModelName = 'tffm'): Promise<NetworkOutput> {
  return outputs.getOrInsertComputed(model + sha256(image.data), async () => {
    const [network, disc] = await Promise.all([loadNetwork(modelPath(model)), loadNetwork(modelPath('disc'))]);
    const prepared = prepare(image, network.side);
    const landmarks = () => findLandmarks(image, prepared.field, disc);
    const output = await runPipeline({ image, prepared, network, landmarks, isShipped: true, repair: true });
    return { start: readingStartOf(output, true), prediction: output.prediction, networkMs: 0 };
  });
}

export function newBrowserProfile(): void {
  globalThis.indexedDB = new IDBFactory();
}

export const fileOf = (name: string, bytes = bytesOf(name)): File => new File([bytes as BlobPart], name);

/** One tab of one reader. A second one in the same profile is a reload. */
export class Desk {
  readonly store: Store;
  readonly downloads: File[] = [];
  readonly questions: string[] = [];
  agrees = true;
  /** Set by a test, to come before each store. */
  beforeStore?: (signal: AbortSignal) => Promise<void>;
  /** The photograph that was opened last. */
  id = '';
  private readonly files = new Map<string, File>();

  /** @param archive Its objects, by SOP Instance UID. */
  constructor(archive?: Map<string, DicomFile>) {
    const access: ArchiveAccess | undefined = archive && {
      store: async (file, signal) => {
        await this.beforeStore?.(signal);
        archive.set(file.SOPInstanceUID, file);
      },
      findResults: async (_, known) => {
        const others = [...archive.values()].filter(({ SeriesInstanceUID }) => !known.has(SeriesInstanceUID));
        return Promise.all(others.map(({ bytes }) => describeFile({ name: '', bytes }, sharpReader)));
      },
    };
    this.store = new Store({
      call: (async (use) => use(analysis as never)) as Platform['call'],
      engine: {
        segment: async ({ image }, model) => [
          structuredClone(await networkOutput(image, model)),
          { backend: 'wasm', threads: 1 },
        ],
        warm: async () => undefined,
        cancel: () => undefined,
      },
      retrieve: async ({ SOPInstanceUID: uid }) =>
        this.files.get(uid) ?? fileOf(`${uid}.dcm`, archive!.get(uid)!.bytes),
      archive: () => access,
      isRepairOn: () => true,
      confirm: (question) => (this.questions.push(question), this.agrees),
      download: (name, content) => this.downloads.push(new File([content], name)),
      freed: () => undefined,
    });
  }

  get state() {
    return this.store.get(this.id);
  }

  get reading(): Reading {
    return this.state.work!.history.present;
  }

  /** A checksum of each class's mask. */
  get masks(): string[] {
    return Object.values(this.state.analysis!.masks).map(({ data }) => sha256(data));
  }

  async open(file = fileOf('pair-left.dcm')): Promise<this> {
    const { header } = await analysis.list(file);
    this.files.set(header.SOPInstanceUID, file);
    this.id = this.store.register(header, 1, file.name);
    this.store.use(this.id);
    await showPhotograph(this.store, this.id, () => true);
    return this;
  }

  async segment(file?: File): Promise<this> {
    await this.open(file);
    await segment(this.store, this.id);
    return this;
  }

  /** As a visit to the study list does. */
  async leave(): Promise<void> {
    await this.store.copies.settled();
    this.store.useNone();
  }

  /** A click, or a drag through several points. */
  async use(tool: Tool, ...points: Point[]): Promise<void> {
    this.store.setView({ tool });
    for (const [i, point] of points.entries())
      await useTool(this.store, this.id, { point, previous: points[i - 1], tolerance: 8 });
  }

  async values(): Promise<Measurements> {
    await this.state.analysis!.ready();
    return this.state.analysis!.measured!.values;
  }

  async value(id: string): Promise<number | undefined> {
    return quantitiesOf(await this.values()).find((quantity) => quantity.id === id)!.value;
  }

  async export(format: ExportFormat): Promise<File> {
    await exportReading(this.store, this.id, format);
    expect(this.state.message?.text).toMatch(/^Downloaded/);
    return this.downloads.at(-1)!;
  }

  async drop(...files: File[]): Promise<void> {
    const { segNames, refused } = await sortDropped(this.store, files);
    expect(refused).toEqual([]);
    await openDroppedSeg(this.store, this.id, segNames);
  }
}
