// The app-config.js of our own site: loads the extension and the mode into the prebuilt OHIF.
import mode from '../../modes/retinal-vessels/package.json' with { type: 'json' };
import { ARCHIVE_SOURCE, EXTENSION_ID, FILES_SOURCE, MODE_ROUTE, MODULE_IDS } from '../src/ids.ts';
import { openByKey, STUDY_ROWS } from '../src/ohif/open-by-key.ts';
import { publishHostModules } from './host-modules.ts';

/** site.json */
interface Site {
  /** A DICOMweb root, relative to the site or absolute. */
  dicomweb?: string;
  firstStudy?: string;
  customizations?: object;
}

const base = new URL('.', (document.currentScript as HTMLScriptElement).src);
const globals = globalThis as unknown as Record<string, { default: unknown }>;

/** They read pixels by WADO, which plain files do not offer. */
const STOCK_MODES = [
  'longitudinal',
  'basic',
  'segmentation',
  'tmtv',
  'microscopy',
  'preclinical-4d',
  'test',
  'basic-dev-mode',
  'ultrasound-pleura-bline',
];

function loadScript(file: string): Promise<unknown> {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement('script'), { src: new URL(file, base).href, onload, onerror }),
    );
  });
}

function archiveSource(root: string): object {
  const configuration = {
    friendlyName: 'Archive',
    qidoRoot: root,
    wadoRoot: root,
    qidoSupportsIncludeField: true,
    supportsWildcard: true,
    imageRendering: 'wadors',
    thumbnailRendering: 'wadors',
    // Bulk data addresses name the archive's own host, which the page may not reach.
    bulkDataURI: { enabled: false },
    omitQuotationForMultipartRequest: false,
  };
  return { namespace: MODULE_IDS.archive, sourceName: ARCHIVE_SOURCE, configuration };
}

async function config(): Promise<object> {
  publishHostModules(base.pathname);
  openByKey(STUDY_ROWS);
  const [site] = await Promise.all([
    fetch(new URL('site.json', base)).then((response) => response.json() as Promise<Site>),
    loadScript('tffm/extension.js'),
    loadScript('tffm/mode.js'),
  ]);
  if (site.firstStudy && location.href === base.href) {
    history.replaceState(null, '', new URL(`${MODE_ROUTE}?StudyInstanceUIDs=${site.firstStudy}`, base));
  }
  const listingUrl = site.dicomweb ? undefined : new URL('photographs.json', base).href;
  const files = { namespace: MODULE_IDS.files, sourceName: FILES_SOURCE, configuration: { listingUrl } };
  const hiddenModes = site.dicomweb
    ? []
    : STOCK_MODES.map((name) => ({ id: `@ohif/mode-${name}`, modeFactory: () => undefined }));
  return {
    extensions: [EXTENSION_ID],
    modes: [mode.name, ...hiddenModes],
    customizationService: [`${EXTENSION_ID}.customizationModule.studyListColumn`, site.customizations ?? {}],
    showStudyList: true,
    showPatientInfo: 'visible',
    maxNumberOfWebWorkers: 1,
    // The panel carries the notice.
    investigationalUseDialog: { option: 'never' },
    httpErrorHandler: () => undefined,
    defaultDataSourceName: site.dicomweb ? ARCHIVE_SOURCE : FILES_SOURCE,
    dataSources: site.dicomweb ? [archiveSource(new URL(site.dicomweb, base).href), files] : [files],
  };
}

Object.assign(window, {
  PUBLIC_URL: base.pathname,
  config,
  // OHIF asks this for any package that was not built into it.
  browserImportFunction: async (name: string) => globals[name],
});
