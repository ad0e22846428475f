import { labelsFromMasks } from '../../src/evaluation/labels';
import { describeFile, readPhotograph } from '../../src/photograph';
import { doJob } from '../cohort/do-job';
import { OutputFolder } from '../cohort/output-folder';
import type { Task } from '../cohort/run-cohort';
import { encodePng } from '../platform/png';
import { sharpReader } from '../platform/raster';
import { createSegmenter, type Segmenter } from '../segmenter';

export interface SegmentSetup {
  model: string;
  threads: number;
  repair: boolean;
}

let loaded: Promise<Segmenter> | undefined;

function segmenterFor(setup: SegmentSetup): Promise<Segmenter> {
  return (loaded ??= createSegmenter(setup));
}

export async function check(setup: SegmentSetup): Promise<void> {
  await segmenterFor(setup);
}

export default async function segmentFile({ out, job, setup }: Task<SegmentSetup>): Promise<string[]> {
  const segmenter = await segmenterFor(setup);
  return doJob(new OutputFolder(out), job, async (file) => {
    const { NumberOfFrames } = await describeFile(file, sharpReader);
    return Array.from({ length: NumberOfFrames }, (_, i) => async () => {
      const { masks } = await segmenter.segment(await readPhotograph(file, sharpReader, i + 1));
      return { row: {}, files: { '.png': await encodePng(labelsFromMasks(masks)) } };
    });
  });
}
