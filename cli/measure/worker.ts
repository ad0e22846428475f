import { serve } from '../../library/pool.ts';
import { sharpReader } from '../../library/raster.ts';
import type { Format } from '../../library/results/names.ts';
import { InputError } from '../../src/errors.ts';
import { masksFromLabels, type LabelValues } from '../../src/evaluation/labels.ts';
import { sizeOf, type VesselMasks } from '../../src/image/classes.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Point } from '../../src/image/image.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import { connectivityRow, measurementJson, measurementRow } from '../../src/report/rows.ts';
import { doJob, type FrameResult, type Task } from '../cohort/do-job.ts';
import type { Successor } from '../cohort/staging.ts';
import { analyse, treeFiles } from './analyse.ts';

export interface MaskMeasuring {
  disc?: Disc;
  fovea?: Point;
  micronsPerPixel?: number;
  labels?: LabelValues;
}

/** The options were checked as they were parsed, and there is nothing to load. */
function check(): void {}

function run({ job, staging }: Task<undefined, MaskMeasuring>): Promise<Successor> {
  const { measuring = {}, formats } = job;
  return doJob(job, staging, async ({ bytes }) => {
    const masks = masksFromLabels(await sharpReader.decode(bytes), measuring.labels);
    return [async () => measureMasks(masks, measuring, formats)];
  });
}

function measureMasks(
  masks: VesselMasks,
  { disc, fovea, micronsPerPixel }: MaskMeasuring,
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
      ...connectivityRow(analysis.connectivity),
    },
    files: {
      ...(formats.includes('json') && {
        '.json': JSON.stringify({ ...measurementJson(result), connectivity }, undefined, 2),
      }),
      ...(formats.includes('graph') && treeFiles(graphs, disc)),
    },
  };
}

serve({ check, run });
