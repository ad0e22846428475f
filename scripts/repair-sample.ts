// Times repair and the correcting tools on the sample.
import path from 'node:path';
import sharp from 'sharp';
import { PACKAGE_ROOT } from '../library/package-root.ts';
import { sharpReader } from '../library/raster.ts';
import { createSegmenter } from '../library/segmenter.ts';
import { joinPoints, removeFragment, swapVessel } from '../src/edit/corrections.ts';
import { pointsOf } from '../src/graph/junctions.ts';
import { buildVesselGraph } from '../src/graph/vessel-graph.ts';
import { mapClasses } from '../src/image/classes.ts';
import { masksOf } from '../src/inference/prediction.ts';
import { middleOf } from '../src/repair/proposal.ts';
import { repairMasks } from '../src/repair/repair.ts';
import { median } from '../src/statistics.ts';
import { markdownTable } from './generated-docs.ts';
import { see } from './repair/predictions.ts';

const [NETWORK_SIDE, EIGHT_MEGAPIXELS] = [1024, 2830];
const RUNS = 21;

/** Processor time, which other programs disturb less than they do the clock. */
function timed(name: string, job: (run: number) => unknown): string[] {
  const times = Array.from({ length: RUNS }, (_, run) => {
    const start = process.cpuUsage();
    job(run);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return [name, times[0].toFixed(0), median(times).toFixed(0)];
}

async function main(): Promise<void> {
  const segmenter = await createSegmenter();
  const sampleAt = async (side?: number) => {
    const bytes = await sharp(path.join(PACKAGE_ROOT, 'samples/retina.jpg')).resize(side).tiff().toBuffer();
    const seen = await see('retina.tif', bytes, segmenter);
    return { ...seen, image: await sharpReader.decode(bytes), plain: masksOf(seen.prediction) };
  };

  const small = await sampleAt(NETWORK_SIDE);
  const rows = [timed('Repair, 1024 × 1024', () => repairMasks(small.prediction, small.plain, small.disc))];

  const { image, prediction, plain, disc } = await sampleAt(EIGHT_MEGAPIXELS);
  const { masks } = repairMasks(prediction, plain, disc);

  const graphs = mapClasses(masks, buildVesselGraph);
  const longest = (graphs.vein?.segments ?? []).toSorted((a, b) => b.length - a.length).map((one) => pointsOf(one));
  const click = (run: number) => middleOf(longest[run]);
  const join = (guide: typeof image | typeof prediction) => (run: number) =>
    joinPoints(masks, graphs, [longest[run][0], click(run)], 10, guide);
  rows.push(
    timed('Repair, 8 megapixels', () => repairMasks(prediction, plain, disc)),
    timed('Swap a vessel, 8 megapixels', (run) => swapVessel(masks, graphs, click(run), 10)),
    timed('Swap downstream', (run) => swapVessel(masks, graphs, click(run), 10, { downstream: true, disc })),
    timed('Remove a whole tree', (run) => removeFragment(masks, graphs, click(run), 10)),
    timed('Join, by the network', join(prediction)),
    timed('Join, by the photograph', join(image)),
  );
  console.log(markdownTable(['Step', 'First call, ms', `Median of ${RUNS}, ms`], rows));
}

void main();
