import { serve } from '../../library/pool.ts';
import { sharpReader } from '../../library/raster.ts';
import { createSegmenter, type Segmenter } from '../../library/segmenter.ts';
import { InputError } from '../../src/errors.ts';
import { describeFile, readPhotograph } from '../../src/pipeline/read-photograph.ts';
import { doJob, type Task } from '../cohort/do-job.ts';
import type { Successor } from '../cohort/staging.ts';
import { outputsOf } from './outputs.ts';

export interface SegmentSetup {
  model: string;
  threads: number;
  repair: boolean;
}

export interface Measuring {
  measureAnyway: boolean;
  micronsPerPixel?: number;
}

const MAX_FRAMES = 1000;

let loaded: Promise<Segmenter> | undefined;

function segmenterFor(setup: SegmentSetup): Promise<Segmenter> {
  return (loaded ??= createSegmenter(setup));
}

async function check(setup: SegmentSetup): Promise<void> {
  await segmenterFor(setup);
}

async function run({ job, staging, setup }: Task<SegmentSetup, Measuring>): Promise<Successor> {
  const segmenter = await segmenterFor(setup);
  return doJob(job, staging, async (file) => {
    const { NumberOfFrames } = await describeFile(file, sharpReader);
    if (!(NumberOfFrames >= 1 && NumberOfFrames <= MAX_FRAMES)) {
      throw new InputError(`The file claims ${NumberOfFrames} frames; the limit is ${MAX_FRAMES}.`);
    }
    return Array.from({ length: NumberOfFrames }, (_, i) => async () => {
      const segmentation = await segmenter.segment(await readPhotograph(file, sharpReader, i + 1), setup);
      return outputsOf(segmentation, segmenter.model.name, job.formats, job.measuring);
    });
  });
}

serve({ check, run });
