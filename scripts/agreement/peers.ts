// Our values and times beside PVBM's and VascX's, on the same reference masks, disc and fovea.
// usage: tsx scripts/agreement/peers.ts DATA SET/NAME...   (python3 must have pvbm and retinalysis-vascx)
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { labelsFromMasks, masksFromLabels } from '../../src/evaluation/labels';
import { emptyMask } from '../../src/image/image';
import { measureVessels } from '../../src/measure/measure';
import { median } from '../../src/statistics';
import { ROOT, runPython } from '../../test/support/programs';
import { CACHE, picturesOf, printTable, readPicture, segment, valuesOf, type Values } from './pipeline';

type PeerResults = Record<'vascx' | 'vascxFull' | 'pvbm' | 'pvbmFractals', { seconds: number; values: Values }>;

function processorSeconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

async function compare(data: string, name: string) {
  const picture = picturesOf(data, path.dirname(name)).find((one) => one.name === path.basename(name));
  if (!picture) throw new Error(`There is no picture called ${name}.`);
  const segmented = await segment(await readPicture(picture.image));
  const { landmarks, prediction } = segmented;
  const { field } = prediction;
  if (!landmarks.disc || !landmarks.fovea) throw new Error(`${name} does not show both disc and fovea.`);
  const { artery, vein } = masksFromLabels(await readPicture(picture.labels));
  const masks = { artery, vein };

  const folder = path.join(CACHE, 'peers', name);
  const [labelsFile, fieldFile, resultsFile] = ['labels.png', 'field.png', 'results.json'].map((file) =>
    path.join(folder, file),
  );
  if (!existsSync(resultsFile)) {
    mkdirSync(folder, { recursive: true });
    const { width, height, data: lit } = emptyMask(field);
    field.left.forEach((from, y) => lit.fill(255, y * width + from, y * width + field.right[y]));
    await sharp(lit, { raw: { width, height, channels: 1 } }).toFile(fieldFile);
    await sharp(labelsFromMasks(masks).data, { raw: { width, height, channels: 3 } }).toFile(labelsFile);
    const places = [landmarks.disc.x, landmarks.disc.y, landmarks.disc.radius, landmarks.fovea.x, landmarks.fovea.y];
    const results = runPython(path.join(ROOT, 'test/measure/peers.py'), labelsFile, fieldFile, ...places.map(String));
    writeFileSync(resultsFile, JSON.stringify(results));
  }
  const peers = JSON.parse(readFileSync(resultsFile, 'utf8')) as PeerResults;
  // No graphs are passed, so every run starts from the bare masks. The first runs compile, as VascX's first does.
  const runs = Array.from({ length: 20 }, () => processorSeconds(() => measureVessels({ masks, field, landmarks })));
  const seconds = median(runs.slice(10));
  return { name, size: `${field.width} × ${field.height}`, ours: valuesOf(masks, segmented), seconds, peers };
}

async function main(data: string, names: string[]): Promise<void> {
  const cases: Awaited<ReturnType<typeof compare>>[] = [];
  for (const name of names) cases.push(await compare(data, name));

  const valuesBy = {
    PVBM: ({ pvbm, pvbmFractals }: PeerResults): Values => ({ ...pvbm.values, ...pvbmFractals.values }),
    VascX: ({ vascx }: PeerResults): Values => vascx.values,
  };
  const ids = new Set(cases.flatMap(({ peers }) => Object.values(valuesBy).flatMap((of) => Object.keys(of(peers)))));
  const signed = (percent: number): string => `${percent > 0 ? '+' : ''}${percent.toFixed(1)}%`;
  const rows = [...ids].sort().map((id) => [
    `\`${id}\``,
    ...Object.values(valuesBy).map((of) => {
      const gaps = cases
        .map(({ ours, peers }) => 100 * ((of(peers)[id] ?? NaN) / (ours[id] ?? NaN) - 1))
        .filter(Number.isFinite);
      if (gaps.length === 0) return '–';
      return `${signed(median(gaps))} (${signed(Math.min(...gaps))} to ${signed(Math.max(...gaps))}), n = ${gaps.length}`;
    }),
  ]);
  printTable(['Value', ...Object.keys(valuesBy).map((peer) => `${peer} against ours`)], rows);
  printTable(
    ['Masks', 'Pixels', 'Ours', 'VascX, 14 values', 'VascX, `full_v3`', 'PVBM', 'PVBM, no fractals', 'Times as fast'],
    cases.map(({ name, size, seconds, peers: { vascx, vascxFull, pvbm, pvbmFractals } }) => {
      const [few, all] = [
        [vascx.seconds, pvbm.seconds],
        [vascxFull.seconds, pvbm.seconds + pvbmFractals.seconds],
      ];
      const ratios = [all, few].map((times) => (Math.min(...times) / seconds).toFixed(0));
      const times = [few[0], ...all, few[1]].map((time) => `${time.toFixed(1)} s`);
      return [name, size, `${seconds.toFixed(3)} s`, ...times, `${ratios[0]} (${ratios[1]})`];
    }),
  );
}

void main(process.argv[2], process.argv.slice(3));
