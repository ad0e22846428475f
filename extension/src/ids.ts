import metadata from '../package.json' with { type: 'json' };

const { name } = metadata;

export const EXTENSION_ID = name;
export const MODE_ROUTE = 'retinal-vessels';
export const FILES_SOURCE = 'photographs';
export const ARCHIVE_SOURCE = 'archive';
export const TOOL_GROUP = 'default';
export const LEFT_VIEWPORT = 'retina-left';
export const RIGHT_VIEWPORT = 'retina-right';

export const MODULE_IDS = {
  photographs: `${name}.sopClassHandlerModule.photographs`,
  results: `${name}.sopClassHandlerModule.results`,
  viewport: `${name}.viewportModule.retina`,
  panel: `${name}.panelModule.vessels`,
  files: `${name}.dataSourcesModule.${FILES_SOURCE}`,
  archive: `${name}.dataSourcesModule.${ARCHIVE_SOURCE}`,
  hangingProtocol: `${name}.onePhotograph`,
};
