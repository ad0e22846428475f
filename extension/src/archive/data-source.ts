import { messageOf } from '../../../src/errors.ts';
import type { Managers, Services } from '../ohif/types.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { pathOf, readJson, search, TAGS, valueOf, type Attributes } from './dicomweb.ts';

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
export function createArchiveDataSource(configuration: object, session: Session): StockSource {
  const { servicesManager, extensionManager }: Managers = session.managers;
  const source = extensionManager
    .getModuleEntry<{ createDataSource(...args: object[]): StockSource }>(STOCK_SOURCE)
    .createDataSource({ ...configuration, enableStudyLazyLoad: false }, servicesManager, extensionManager);
  source.query.studies.search = (query = {}) => searchStudies(session, source, query);
  const retrieveStudyMetadata = ({ studyInstanceUID }: { studyInstanceUID: string }): Promise<Attributes[]> =>
    readStudy(session, source, studyInstanceUID).finally(() =>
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

async function searchStudies(session: Session, source: StockSource, query: StudyQuery): Promise<object[]> {
  const { mapParams, processResults } = source.query.studies;
  const config = source.getConfig();
  const parametersWith = (options: object): Record<string, string> => {
    const { includefield, ...filters } = mapParams(query, { ...config, ...options }) as Record<string, string>;
    return { ...filters, includefield: `${includefield},${MORE_FIELDS}` };
  };
  const find = (parameters: Record<string, string>) =>
    search(session.archive.connection, `${config.qidoRoot}/studies`, parameters, {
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
      notify(session.services, 'warning', t('The list is not complete'), message);
    }
    return processResults(found.matches);
  } catch (error) {
    // For one study, OHIF shows "not found" whatever the cause.
    if (query.studyInstanceUid) notify(session.services, 'error', t('The study was not opened'), messageOf(error));
    throw error;
  }
}

/** AWS HealthImaging has no metadata of a whole study. A series that fails costs only itself. */
async function readStudy(session: Session, source: StockSource, study: string): Promise<Attributes[]> {
  const { archive, services } = session;
  const { qidoRoot, wadoRoot } = source.getConfig();
  const instances: Attributes[][] = [];
  const failures: unknown[] = [];
  const fail = (error: unknown): undefined => void failures.push(error);
  const everySeries = { key: TAGS.series, most: Infinity };
  const found = await search(
    archive.connection,
    `${qidoRoot}/${pathOf('studies', study, 'series')}`,
    {},
    everySeries,
  ).catch(fail);
  const queue = (found?.matches ?? []).entries();
  const work = async (): Promise<void> => {
    for (const [i, series] of queue) {
      const path = pathOf('studies', study, 'series', String(valueOf(series, TAGS.series)), 'metadata');
      instances[i] = (await readJson(archive.connection, `${wadoRoot}/${path}`).catch(fail)) ?? [];
    }
  };
  await Promise.all(Array.from({ length: SERIES_AT_ONCE }, work));

  archive.failure = undefined;
  if (failures.length > 0) {
    const title = instances.flat().length > 0 ? t('Part of the study was not read') : t('The study was not read');
    archive.failure = `${title}. ${messageOf(failures[0])}`;
    notify(services, 'error', title, messageOf(failures[0]));
  }
  session.changed();
  return instances.flat();
}

function notify({ uiNotificationService }: Services, type: 'warning' | 'error', title: string, message: string): void {
  uiNotificationService.show({ title, message, type, duration: 15_000 });
}
