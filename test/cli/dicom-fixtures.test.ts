import { readFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { encodePng } from '../../cli/platform/encode';
import { openMasks, openPhotograph } from '../../cli/platform/files';
import { mapClasses, sizeOf, type VesselMasks } from '../../src/classes';
import { readDataset } from '../../src/dicom/dataset';
import { readSeg } from '../../src/dicom/read-seg';
import { unionOf } from '../../src/evaluation/score';
import { emptyMask, valueAt } from '../../src/image/image';
import manifest from '../fixtures/dicom/manifest.json';
import { dciodvfyErrors, describeWith, program } from '../support/programs';
import { dice, DICOM, QUICK, readTable, scratch, tffm } from './run';

const at = scratch();
const stemOf = (file: string): string => path.basename(file, '.dcm');
const ofKind = (...kinds: string[]) => manifest.filter(({ kind }) => kinds.includes(kind));
const pathsOf = (rows: typeof manifest): string[] => rows.map(({ file }) => path.join(DICOM, file));
const GOOD = ofKind('reference', 'same', 'nearly');

beforeAll(async () => {
  const { image } = await openPhotograph(path.join(DICOM, 'clean.dcm'));
  await sharp(await encodePng(image))
    .flop()
    .toFile(at('mirrored.png'));
  // Equal pixels give equal masks with any network, so only the other files need the real one.
  tffm('segment', ...pathsOf(GOOD), '--out', at('quick'), '--format', 'png,seg', ...QUICK);
  tffm('segment', ...pathsOf(ofKind('reference', 'nearly', 'refusal')), at('mirrored.png'), '--out', at('real'));
});

test.each(ofKind('same'))('$file gives the masks of $reference', ({ file, reference }) => {
  const [ours, theirs] = [file, reference!].map((name) => readFileSync(at('quick', `${stemOf(name)}.png`)));
  expect(ours.equals(theirs)).toBe(true);
});

/** Where the reference's first pixel lies in a variant. */
const OFFSETS: Record<string, number[]> = { 'borders-text': [288, 96] };

async function alignedWith(reference: VesselMasks, stem: string): Promise<VesselMasks> {
  const [left, top] = OFFSETS[stem] ?? [0, 0];
  return mapClasses(await openMasks(at('real', `${stem}.png`)), (mask) => {
    const { width, height, data } = emptyMask(sizeOf(reference));
    return { width, height, data: data.map((_, i) => valueAt(mask, left + (i % width), top + Math.floor(i / width))) };
  });
}

// The network is not symmetric, so a mirrored file is compared with the clean pixels mirrored, not the clean masks.
const NEARLY = [
  ...ofKind('nearly').map(({ file, reference, expected }) => [
    stemOf(file),
    expected.endsWith('mirrored') ? 'mirrored' : stemOf(reference!),
  ]),
  ['two-frames.frame2', 'mirrored'],
];
const isRedFree = ([stem]: string[]): boolean => stem.startsWith('redfree');

test.each(NEARLY.filter((row) => !isRedFree(row)))('%s gives nearly the masks of %s', async (stem, referenceStem) => {
  const reference = await openMasks(at('real', `${referenceStem}.png`));
  const masks = await alignedWith(reference, stem);
  expect(dice(masks.artery!, reference.artery!)).toBeGreaterThan(0.9);
  expect(dice(masks.vein!, reference.vein!)).toBeGreaterThan(0.9);
});

test.each(NEARLY.filter(isRedFree))('%s gives the vessels of %s, without classes', async (stem, referenceStem) => {
  const [masks, reference] = await Promise.all(
    [stem, referenceStem].map((name) => openMasks(at('real', `${name}.png`))),
  );
  expect(Object.keys(masks)).toEqual(['vessel']);
  expect(dice(masks.vessel!, unionOf(reference))).toBeGreaterThan(0.8);
});

const CAUSES: Record<string, RegExp> = {
  'refuse-truncated.dcm': /incomplete/,
  'refuse-truncated-jpeg.dcm': /incomplete/,
  'refuse-no-pixels.dcm': /no pixel data/,
  'refuse-black.dcm': /blank/,
  'refuse-ct.dcm': /not a photograph/,
  'refuse-not-retina.dcm': /no retina/,
  'refuse-huge-header.dcm': /does not match/,
};

test.each(ofKind('refusal'))('$file ends in $expected', ({ file }) => {
  const rows = readTable(at('real')).filter(({ input }) => path.basename(input) === file);
  expect(rows).toMatchObject([{ status: 'failed', reason: expect.stringMatching(CAUSES[file]), output: '' }]);
});

const NAMES: Record<string, string> = {
  'name-latin1.dcm': 'Müller^Zoë',
  'name-utf8.dcm': 'Żółć^Łucja=王^小東',
  'name-iso2022.dcm': 'Yamada^Tarou=山田^太郎=やまだ^たろう',
};

test.each(GOOD)("the SEG of $file has its masks and its patient's name", async ({ file, columns, rows }) => {
  const photograph = await openPhotograph(path.join(DICOM, file));
  const bytes = readFileSync(at('quick', `${stemOf(file)}.seg.dcm`));
  const [stored, drawn] = [
    (await readSeg(bytes, photograph))!.masks,
    await openMasks(at('quick', `${stemOf(file)}.png`)),
  ];
  expect(sizeOf(drawn)).toEqual({ width: columns, height: rows });
  expect(mapClasses(stored, ({ data }, name) => Buffer.compare(data, drawn[name]!.data))).toEqual(
    mapClasses(drawn, () => 0),
  );
  expect(readDataset(bytes).text('PatientName')).toBe(NAMES[file] ?? photograph.header.PatientName);
});

describeWith(program('dciodvfy', 'dicom3tools'))('dciodvfy', () => {
  test.each([...GOOD.map(({ file }) => stemOf(file)), 'two-frames.frame2'])(
    'finds no error in the SEG of %s',
    (stem) => {
      expect(dciodvfyErrors(at('quick', `${stem}.seg.dcm`))).toEqual([]);
    },
  );
});
