import { expose } from 'comlink';
import { analysisWith } from './analysis.ts';
import { browserReader } from './browser-raster.ts';
import { encodePicture } from './encode-picture.ts';
import { inference } from './inference.ts';

expose({ ...analysisWith(browserReader, encodePicture), ...inference });
