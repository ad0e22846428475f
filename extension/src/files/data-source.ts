import { DicomMetadataStore } from '@ohif/core';
import { messageOf } from '../../../src/errors.ts';
import type { Listing } from '../../../src/pipeline/listing.ts';
import type { DisplaySet } from '../ohif/types.ts';
import { t } from '../translate.ts';
import type { Catalogue, CatalogueEntry } from './catalogue.ts';

interface StudyQuery {
  studyInstanceUid?: string;
  patientId?: string;
  disableWildcard?: boolean;
}

export type ReportRefused = (refused: Listing['refused']) => void;

/** An OHIF data source over the catalogue. The study list filters its rows itself. */
export function createFilesDataSource(
  listingUrl: string | undefined,
  catalogue: Catalogue,
  reportRefused: ReportRefused,
) {
  const reported = new Set<string>();
  const load = async (): Promise<void> => {
    const refused = listingUrl ? await loadListing(listingUrl, catalogue) : [];
    reportRefused(refused.filter(({ name }) => !reported.has(name) && reported.add(name)));
  };
  let listed: Promise<void> | undefined;
  return {
    initialize: () => (listed ??= load()),
    getConfig: () => ({ friendlyName: t('Files on this computer'), thumbnailRendering: 'wadors' }),
    getStudyInstanceUIDs: ({ query }: { query: URLSearchParams }) =>
      withNeighbours(
        query.getAll('StudyInstanceUIDs').flatMap((uids) => uids.split(',')),
        catalogue,
      ),
    getImageIdsForDisplaySet: ({ images = [] }: DisplaySet) => images.map(({ imageId }) => imageId),
    getImageIdsForInstance: () => undefined,
    query: {
      studies: {
        async search({ studyInstanceUid, patientId, disableWildcard }: StudyQuery = {}) {
          // The study list looks for new files. If the server has gone, it still shows those that are known.
          if (!studyInstanceUid && !disableWildcard) await load().catch(() => undefined);
          return catalogue
            .studies()
            .map(studyRow)
            .filter(
              (row) =>
                (!studyInstanceUid || row.studyInstanceUid === studyInstanceUid) &&
                (!disableWildcard || row.mrn === patientId),
            );
        },
      },
      series: { search: async (studyUid: string) => catalogue.seriesOf(studyUid).map(seriesRow) },
    },
    retrieve: {
      series: {
        async metadata({ StudyInstanceUID, madeInClient }: { StudyInstanceUID: string; madeInClient?: boolean }) {
          // OHIF takes an undefined ID for a second patient.
          const series = catalogue
            .seriesOf(StudyInstanceUID)
            .map((entries) => entries.map(({ header }) => ({ ...header, PatientID: header.PatientID ?? null })));
          DicomMetadataStore.addSeriesMetadata(
            series.map(([first]) => first),
            madeInClient,
          );
          for (const instances of series) DicomMetadataStore.addInstances(instances, madeInClient);
        },
      },
    },
  };
}

const NEIGHBOURS = 10;

function withNeighbours(studies: string[], catalogue: Catalogue): string[] {
  const folder = catalogue.folderAround(studies[0]);
  const at = folder.indexOf(studies[0]);
  return [...new Set([...studies, ...folder.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)])];
}

async function loadListing(listingUrl: string, catalogue: Catalogue): Promise<Listing['refused']> {
  const { files, refused } = (await (await fetch(listingUrl)).json()) as Listing;
  for (const file of files) {
    const read = async (): Promise<Blob> => {
      const response = await fetch(new URL(file.url, listingUrl));
      if (!response.ok)
        throw new Error(t('{name} could not be read (status {status}).', { name: file.name, status: response.status }));
      return response.blob();
    };
    try {
      catalogue.add({ ...file, read });
    } catch (error) {
      refused.push({ name: file.name, reason: messageOf(error) });
    }
  }
  return refused;
}

function studyRow(entries: CatalogueEntry[]) {
  const [{ header, name, isDicom }] = entries;
  return {
    studyInstanceUid: header.StudyInstanceUID,
    date: header.StudyDate ?? '',
    time: header.StudyTime ?? '',
    accession: header.AccessionNumber ?? '',
    mrn: header.PatientID ?? '',
    patientName: header.PatientName?.split('=')[0].replace('^', ', ').replaceAll('^', ' ') ?? name,
    description: (isDicom && header.StudyDescription) || name,
    modalities: [...new Set(entries.map((entry) => entry.header.Modality))].join('/'),
    instances: entries.length,
  };
}

function seriesRow(entries: CatalogueEntry[]) {
  const [{ header }] = entries;
  return {
    studyInstanceUid: header.StudyInstanceUID,
    seriesInstanceUid: header.SeriesInstanceUID,
    modality: header.Modality,
    seriesNumber: header.SeriesNumber,
    description: header.SeriesDescription,
    numSeriesInstances: entries.length,
  };
}
