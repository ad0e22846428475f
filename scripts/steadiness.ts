// What Dice does not show of a vessel graph: its classes, its haemorrhages, and how far its masks follow the picture.
import { program } from 'commander';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { modelPath } from '../library/model.ts';
import { masksFromLabels } from '../src/evaluation/labels.ts';
import { thin } from '../src/graph/thin.ts';
import { classEntries, unionOf, type VesselMasks } from '../src/image/classes.ts';
import { findRuns } from '../src/image/components.ts';
import type { Mask, RgbImage } from '../src/image/image.ts';
import { sum } from '../src/statistics.ts';
import { defocus, trimRim, withSharp } from '../test/measure/support/degrade.ts';
import { areaOf, diceOf } from '../test/support/photographs.ts';
import { picturesOf, plainSegmenter, readPicture, setsOf, type Segment } from './data-sets.ts';
import { fillPage, markdownTable } from './generated-docs.ts';
import { mean } from './statistics.ts';

function mirrored(mask: Mask): Mask {
  const data = mask.data.slice();
  for (let at = 0; at < data.length; at += mask.width) data.subarray(at, at + mask.width).reverse();
  return { ...mask, data };
}

/** Of the reference's centre lines that have one class and were found. NaN for a reference without classes. */
function rightClassShare(masks: VesselMasks, reference: VesselMasks): number {
  const sideAt = ({ artery, vein }: VesselMasks, at: number): number => (artery?.data[at] ?? 0) - (vein?.data[at] ?? 0);
  const verdicts = Array.from(thin(findRuns(unionOf(reference))), (at) => sideAt(masks, at) * sideAt(reference, at));
  return verdicts.filter((verdict) => verdict > 0).length / verdicts.filter((verdict) => verdict !== 0).length;
}

async function figuresOf(segment: Segment, image: RgbImage, reference: VesselMasks): Promise<Record<string, number>> {
  const masks = await segment(image);
  const vessels = unionOf(masks);
  const growth = async (changed: RgbImage): Promise<number> =>
    areaOf(unionOf(await segment(changed))) / areaOf(vessels) - 1;
  const twin = await segment(await withSharp(image, (picture) => picture.flop()));
  const twinClasses = classEntries(twin).map(([, mask]) => mirrored(mask));
  return {
    'Centre line in the right class': rightClassShare(masks, reference),
    'Mirrored: Dice of a class': mean(classEntries(masks).map(([, mask], i) => diceOf(mask, twinClasses[i]))),
    'Mirrored: combined Dice': diceOf(vessels, mirrored(unionOf(twin))),
    'Area, with 2 px of rim trimmed': await growth(trimRim(image, 2)),
    'Area, with a blur of 0.2%': await growth(await defocus(image, 2)),
  };
}

const percent = (share: number): string => (Number.isNaN(share) ? '–' : `${(100 * share).toFixed(1)}%`);

async function setTable(segment: Segment, data: string): Promise<string> {
  let head: string[] = [];
  const rows = [];
  for (const set of setsOf(data)) {
    const pictures: Record<string, number>[] = [];
    for (const { image, labels } of picturesOf(data, set))
      pictures.push(await figuresOf(segment, await readPicture(image), masksFromLabels(await readPicture(labels))));
    head = Object.keys(pictures[0]);
    rows.push([set, ...head.map((figure) => percent(mean(pictures.map((picture) => picture[figure]))))]);
  }
  return markdownTable(['Set', ...head], rows);
}

async function haemorrhageLine(segment: Segment, folder: string): Promise<string> {
  const [drawn, outlined]: number[][] = [[], []];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.jpg'))) {
    const vessels = unionOf(await segment(await readPicture(path.join(folder, file))));
    const outlines = await readPicture(path.join(folder, file.replace(/jpg$/, 'png')));
    const inside = vessels.data.filter((_, at) => outlines.data[3 * at] > 127);
    drawn.push(sum(inside));
    outlined.push(inside.length);
  }
  const share = percent(sum(drawn) / sum(outlined));
  return `In ${drawn.length} photographs with outlined haemorrhages, ${share} of those pixels are drawn as vessel.`;
}

void program
  .argument('<DATA>', 'holds images/SET and labels/SET')
  .argument('<LESIONS>', 'holds NAME.jpg, with its haemorrhages white in NAME.png')
  .option('--model <FILE>', 'another graph; docs/accuracy.md is then left alone')
  .action(async (data: string, lesions: string, { model }: { model?: string }) => {
    const segment = await plainSegmenter(model ?? modelPath('tffm'));
    const steadiness = `${await setTable(segment, data)}\n\n${await haemorrhageLine(segment, lesions)}`;
    console.log(steadiness);
    if (!model) fillPage('accuracy.md', { steadiness });
  })
  .parseAsync();
