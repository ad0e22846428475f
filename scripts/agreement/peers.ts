// Our values and times beside PVBM's and VascX's, on the same reference masks, disc and fovea.
// usage: node scripts/agreement/peers.ts DATA SET/NAME...   (python3 must have pvbm and retinalysis-vascx)
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { labelsFromMasks, masksFromLabels } from '../../src/evaluation/labels.ts';
import { mapClasses, type VesselMasks } from '../../src/image/classes.ts';
import { toNetwork, toPhotograph, type Crop } from '../../src/image/crop.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Spans } from '../../src/image/hull.ts';
import { emptyMask, valueAt, type Mask, type Point } from '../../src/image/image.ts';
import { resample, TRIANGLE } from '../../src/image/resample.ts';
import { isInSector, zoneAround } from '../../src/image/sector.ts';
import { knudtson } from '../../src/measure/equivalents.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import { median } from '../../src/statistics.ts';
import { drawEye, polar } from '../../test/measure/support/shapes.ts';
import { ROOT, runPython } from '../../test/support/programs.ts';
import { picturesOf, readPicture } from '../data-sets.ts';
import { CACHE, printTable, segment, type Values } from './pipeline.ts';

/** VascX works at this size only, so all three programs get the field of view resized to it. */
const SIDE = 1024;

interface Input {
  masks: VesselMasks;
  field: Spans;
  landmarks: { disc: Disc; fovea: Point };
}

type PeerResults = Record<'vascx' | 'vascxFull' | 'pvbm' | 'pvbmFractals', { seconds: number; values: Values }>;

function processorSeconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

function resized(mask: Mask, { left, top, side }: Crop): Mask {
  const data = new Float32Array(side * side).map((_, at) =>
    valueAt(mask, left + (at % side), top + Math.floor(at / side)),
  );
  const plane = resample({ width: side, height: side, data }, { width: SIDE, height: SIDE }, TRIANGLE);
  return { ...plane, data: Uint8Array.from(plane.data, (share) => Number(share >= 0.5)) };
}

async function referenceInput(data: string, name: string): Promise<Input> {
  const picture = picturesOf(data, path.dirname(name)).find((one) => one.name === path.basename(name));
  if (!picture) throw new Error(`There is no picture called ${name}.`);
  const { landmarks, prediction } = await segment(await readPicture(picture.image));
  const [{ disc, fovea }, { crop, left, right }] = [landmarks, prediction.field];
  if (!disc || !fovea) throw new Error(`${name} does not show both disc and fovea.`);
  const { artery, vein } = masksFromLabels(await readPicture(picture.labels));
  const edgeOf = (columns: Int32Array): Int32Array =>
    new Int32Array(SIDE).map((_, y) => {
      const x = columns[Math.round(toPhotograph({ x: 0, y }, crop, SIDE).y)] ?? 0;
      return Math.max(0, Math.min(SIDE, Math.round(((x - crop.left) * SIDE) / crop.side)));
    });
  return {
    masks: mapClasses({ artery, vein }, (mask) => resized(mask, crop)),
    field: { left: edgeOf(left), right: edgeOf(right) },
    landmarks: {
      disc: { ...toNetwork(disc, crop, SIDE), radius: (disc.radius * SIDE) / crop.side },
      fovea: toNetwork(fovea, crop, SIDE),
    },
  };
}

/** Twelve unbranched vessels, whose CRAE is 24.244 and CRVE 35.706. */
function drawnInput(): Input {
  const { masks, landmarks } = drawEye(7, 1.6);
  const field = { left: new Int32Array(SIDE), right: new Int32Array(SIDE).fill(SIDE) };
  return { masks, field, landmarks: { ...landmarks, fovea: polar(7, 450, landmarks.disc) } };
}

async function compare(name: string, input: Input) {
  const { masks, field, landmarks } = input;
  const folder = path.join(CACHE, 'peers', name);
  const [labelsFile, fieldFile, resultsFile] = ['labels.png', 'field.png', 'results.json'].map((file) =>
    path.join(folder, file),
  );
  if (!existsSync(resultsFile)) {
    mkdirSync(folder, { recursive: true });
    const { width, height, data: lit } = emptyMask({ width: SIDE, height: SIDE });
    field.left.forEach((from, y) => lit.fill(255, y * width + from, y * width + field.right[y]));
    await sharp(lit, { raw: { width, height, channels: 1 } }).toFile(fieldFile);
    await sharp(labelsFromMasks(masks).data, { raw: { width, height, channels: 3 } }).toFile(labelsFile);
    const places = [landmarks.disc.x, landmarks.disc.y, landmarks.disc.radius, landmarks.fovea.x, landmarks.fovea.y];
    const results = runPython(path.join(ROOT, 'test/measure/peers.py'), labelsFile, fieldFile, ...places.map(String));
    writeFileSync(resultsFile, JSON.stringify(results));
  }
  const peers = JSON.parse(readFileSync(resultsFile, 'utf8')) as PeerResults;
  // No graphs are passed, so every run starts from the bare masks. The first runs compile, as VascX's first does.
  const runs = Array.from({ length: 30 }, () => processorSeconds(() => measureVessels(input)));
  const { measurements, vessels } = measureVessels(input);
  const ours: Values = Object.fromEntries(measurements.map(({ id, value }) => [id, value]));
  // VascX takes the six widest segments that touch zone B, trunks and branches alike. This isolates that choice.
  const zone = zoneAround(landmarks.disc, 'zone_b');
  for (const [id, vesselClass] of [
    ['crae_px', 'artery'],
    ['crve_px', 'vein'],
  ] as const) {
    const touching = vessels.filter(
      (one) => one.vesselClass === vesselClass && one.points.some((at) => isInSector(zone, at)),
    );
    const widths = touching.flatMap(({ width }) => width ?? []).sort((a, b) => b - a);
    ours[`${id}, by segments`] = knudtson(widths.slice(0, 6), vesselClass);
    peers.vascx.values[`${id}, by segments`] = peers.vascx.values[id];
  }
  return { name, ours, seconds: median(runs.slice(15)), peers };
}

async function main(data: string, names: string[]): Promise<void> {
  const cases: Awaited<ReturnType<typeof compare>>[] = [];
  for (const name of names) cases.push(await compare(name, await referenceInput(data, name)));

  const { ours, peers } = await compare('drawn', drawnInput());
  printTable(
    ['Drawn eye', 'Ours', 'PVBM', 'VascX'],
    ['crae_px', 'crve_px', 'artery_width_px', 'artery_median_tortuosity', 'artery_length_px'].map((id) => [
      `\`${id}\``,
      ...[ours, peers.pvbm.values, peers.vascx.values].map((values) => values[id]?.toFixed(3) ?? '–'),
    ]),
  );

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
    ['Masks', 'Ours', 'VascX, 14 values', 'VascX, `full_v3`', 'PVBM', 'PVBM, no fractals', 'Times as fast'],
    cases.map(({ name, seconds, peers: { vascx, vascxFull, pvbm, pvbmFractals } }) => {
      const [few, all] = [
        [vascx.seconds, pvbm.seconds],
        [vascxFull.seconds, pvbm.seconds + pvbmFractals.seconds],
      ];
      const ratios = [all, few].map((times) => (Math.min(...times) / seconds).toFixed(0));
      const times = [few[0], ...all, few[1]].map((time) => `${time.toFixed(1)} s`);
      return [name, `${seconds.toFixed(3)} s`, ...times, `${ratios[0]} (${ratios[1]})`];
    }),
  );
}

void main(process.argv[2], process.argv.slice(3));
