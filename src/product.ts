import { version } from '../package.json';

export const PRODUCT = { name: 'TFFM Vessels', version } as const;

export const RESEARCH_NOTICE = 'For research only. Not a medical device.';
