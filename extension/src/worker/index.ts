import { expose } from 'comlink';
import { analysis } from './analysis';
import { inference } from './inference';

expose({ ...analysis, ...inference });
