import { sizeOf, type VesselMasks } from '../../src/classes';
import { InputError } from '../../src/errors';
import { masksFromLabels } from '../../src/evaluation/labels';
import type { Point } from '../../src/image/image';
import type { Disc } from '../../src/measure/landmarks';
import { measureVessels } from '../../src/measure/measure';
import { measurementJson, measurementRow } from '../../src/report/rows';
import { doJob, type FrameResult } from '../cohort/do-job';
import type { Format } from '../cohort/names';
import { OutputFolder } from '../cohort/output-folder';
import type { Task } from '../cohort/run-cohort';
import { sharpReader } from '../platform/raster';
import { analyse, connectivityRow, treeFiles } from './analyse';

export interface MeasureSetup {
  disc?: Disc;
  fovea?: Point;
  micronsPerPixel?: number;
}

/** The options were checked as they were parsed, and there is nothing to load. */
export function check(): void {}

export default function measureFile({ out, job, setup }: Task<MeasureSetup>): Promise<string[]> {
  return doJob(new OutputFolder(out), job, async ({ bytes }) => {
    const masks = masksFromLabels(await sharpReader.decode(bytes));
    return [async () => measureMasks(masks, setup, job.formats)];
  });
}

function measureMasks(
  masks: VesselMasks,
  { disc, fovea, micronsPerPixel }: MeasureSetup,
  formats: Format[],
): FrameResult {
  const { width, height } = sizeOf(masks);
  for (const [option, point] of Object.entries({ disc, fovea })) {
    if (point && !(point.x < width && point.y < height)) {
      throw new InputError(`--${option} lies outside the mask's ${width} × ${height} pixels.`);
    }
  }
  const landmarks = {
    ...(disc ? { disc } : { discReason: 'A mask does not show the optic disc: give --disc X,Y,R.' }),
    ...(fovea ? { fovea } : { foveaReason: 'A mask does not show the fovea: give --fovea X,Y.' }),
  };
  const analysis = analyse(masks);
  const { graphs, connectivity } = analysis;
  const result = measureVessels({ masks, graphs, landmarks, micronsPerPixel });
  return {
    row: {
      width,
      height,
      classes: Object.keys(masks).join(' '),
      ...measurementRow(result),
      ...connectivityRow(analysis),
    },
    files: {
      ...(formats.includes('json') && {
        '.json': JSON.stringify({ ...measurementJson(result), connectivity }, undefined, 2),
      }),
      ...(formats.includes('graph') && treeFiles(graphs, disc)),
    },
  };
}
