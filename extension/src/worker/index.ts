import { expose } from 'comlink';
import { analysis } from './analysis.ts';
import { inference } from './inference.ts';

expose({ ...analysis, ...inference });
