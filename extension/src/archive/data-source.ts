import { messageOf } from '../../../src/errors.ts';
import type { App } from '../app.ts';
import { notify } from '../ohif/notify.ts';
import type { Managers } from '../ohif/types.ts';
import { t } from '../translate.ts';
import { metadataOfSeries, search, seriesOfStudy, TAGS, type Attributes } from './dicomweb.ts';

/** The part of OHIF's DICOMweb data source that we replace or call. */
interface StockSource {
  initialize(options: object): void;
  getConfig(): { name?: string; qidoRoot: string; wadoRoot: string; supportsWildcard?: boolean };
  deleteStudyMetadataPromise(key: string): void;
  query: {
    studies: {
      search(query?: StudyQuery): Promise<object[]>;
      mapParams(query: StudyQuery, options: object): Record<string, unknown>;
      processResults(studies: Attributes[]): object[];
    };
  };
  retrieve: { getWadoDicomWebClient(): object };
}

interface StudyQuery {
  studyInstanceUid?: string;
}

const STOCK_SOURCE = '@ohif/extension-default.dataSourcesModule.dicomweb';
const MOST_STUDIES = 2000;
const SERIES_AT_ONCE = 4;
/** Modalities in Study and Number of Study Related Instances, which Azure sends only if asked. */
const MORE_FIELDS = '00080061,00201208';

/** OHIF's own DICOMweb source, with a study list that is whole, metadata series by series, and failures that show. */
export function createArchiveDataSource(configuration: object, app: App): StockSource {
  const { servicesManager, extensionManager }: Managers = app.managers;
  const source = extensionManager
    .getModuleEntry<{ createDataSource(...args: object[]): StockSource }>(STOCK_SOURCE)
    .createDataSource({ ...configuration, enableStudyLazyLoad: false }, servicesManager, extensionManager);
  source.query.studies.search = (query = {}) => searchStudies(app, source, query);
  const retrieveStudyMetadata = ({ studyInstanceUID }: { studyInstanceUID: string }): Promise<Attributes[]> =>
    readStudy(app, source, studyInstanceUID).finally(() =>
      // OHIF would keep even a failure until the page is reloaded.
      source.deleteStudyMetadataPromise(`${source.getConfig().name}:${studyInstanceUID}`),
    );
  return {
    ...source,
    initialize(options) {
      source.initialize(options);
      Object.assign(source.retrieve.getWadoDicomWebClient(), { retrieveStudyMetadata });
    },
  };
}

async function searchStudies(app: App, source: StockSource, query: StudyQuery): Promise<object[]> {
  const { mapParams, processResults } = source.query.studies;
  const config = source.getConfig();
  const parametersWith = (options: object): Record<string, string> => {
    const { includefield, ...filters } = mapParams(query, { ...config, ...options }) as Record<string, string>;
    return { ...filters, includefield: `${includefield},${MORE_FIELDS}` };
  };
  const find = (parameters: Record<string, string>) =>
    search(app.archive.connection, `${config.qidoRoot}/studies`, parameters, {
      key: TAGS.study,
      most: MOST_STUDIES,
    });
  const [wild, exact] = [parametersWith({}), parametersWith({ supportsWildcard: false })];
  try {
    let found = await find(wild);
    // Azure knows no wildcards. It matches the start of a name, if asked to be fuzzy.
    if (found.matches.length === 0 && Object.keys(wild).some((name) => wild[name] !== exact[name])) {
      found = await find({ ...exact, fuzzymatching: String('PatientName' in exact) });
    }
    if (!found.isComplete) {
      const message = t('It shows {count} studies. Filter it to see the others.', { count: found.matches.length });
      notify(app.services, 'warning', t('The list is not complete'), message);
    }
    return processResults(found.matches);
  } catch (error) {
    // For one study, OHIF shows "not found" whatever the cause.
    if (query.studyInstanceUid) notify(app.services, 'error', t('The study was not opened'), messageOf(error));
    throw error;
  }
}

/** AWS HealthImaging has no metadata of a whole study. A series that fails costs only itself. */
async function readStudy(app: App, source: StockSource, study: string): Promise<Attributes[]> {
  const { archive, services } = app;
  const { qidoRoot, wadoRoot } = source.getConfig();
  const instances: Attributes[][] = [];
  const failures: unknown[] = [];
  const fail = (error: unknown): undefined => void failures.push(error);
  const found = await seriesOfStudy(archive.connection, qidoRoot, study).catch(fail);
  const queue = (found ?? []).entries();
  const work = async (): Promise<void> => {
    for (const [i, series] of queue) {
      instances[i] = (await metadataOfSeries(archive.connection, wadoRoot, study, series).catch(fail)) ?? [];
    }
  };
  await Promise.all(Array.from({ length: SERIES_AT_ONCE }, work));

  archive.failure = undefined;
  if (failures.length > 0) {
    const title = instances.flat().length > 0 ? t('Part of the study was not read') : t('The study was not read');
    archive.failure = `${title}. ${messageOf(failures[0])}`;
    notify(services, 'error', title, messageOf(failures[0]));
  }
  app.store.changed();
  return instances.flat();
}
