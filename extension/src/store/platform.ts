import type { DicomFile } from '../../../src/dicom/write.ts';
import type { AnalysisApi } from '../worker/analysis.ts';
import type { Engine } from '../worker/engine.ts';
import type { Instance } from './instance.ts';

export interface ArchiveAccess {
  store(file: DicomFile, signal: AbortSignal): Promise<void>;
  /** The study's SEGs and reports as the archive has them now, less the series that are known. */
  findResults(study: string, knownSeries: Set<string>, signal: AbortSignal): Promise<Instance[]>;
}

/** All that the store asks of the world around it. */
export interface Platform {
  /** Calls the worker that decodes, measures and writes. */
  call<T>(use: (api: AnalysisApi) => Promise<T>): Promise<T>;
  engine: Pick<Engine, 'segment' | 'warm' | 'cancel'>;
  retrieve(instance: Instance, signal?: AbortSignal): Promise<File>;
  /** Undefined when the photographs come from files. */
  archive(): ArchiveAccess | undefined;
  isRepairOn(): boolean;
  confirm(question: string): boolean;
  download(name: string, content: Blob): void;
  /** A photograph's pixels have been let go. */
  freed(id: string): void;
}
