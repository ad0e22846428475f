import metadata from '../package.json' with { type: 'json' };

export const PRODUCT = { name: 'TFFM Vessels', version: metadata.version } as const;

export const RESEARCH_NOTICE = 'For research only. Not a medical device.';
