import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openMasks, openPhotograph } from '../../library/files.ts';
import { readDataset } from '../../src/dicom/dataset.ts';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { mapClasses, sizeOf } from '../../src/image/classes.ts';
import { CAUSES, expectNearly, GOOD, mirroredClean, NAMES, NEARLY, ofKind, stemOf } from '../support/fixture-table.ts';
import { dciodvfyErrors, describeWith, program } from '../support/programs.ts';
import { DICOM, QUICK, readTable, scratch, tffm } from './run.ts';

const at = scratch();
const pathsOf = (rows: typeof GOOD): string[] => rows.map(({ file }) => path.join(DICOM, file));

beforeAll(async () => {
  writeFileSync(at('mirrored.png'), await mirroredClean());
  // Equal pixels give equal masks with any network, so only the other files need the real one.
  tffm('segment', ...pathsOf(GOOD), '--out', at('quick'), '--format', 'png,seg', ...QUICK);
  tffm('segment', ...pathsOf(ofKind('reference', 'nearly', 'refusal')), at('mirrored.png'), '--out', at('real'));
});

test.each(ofKind('same'))('$file gives the masks of $reference', ({ file, reference }) => {
  const [ours, theirs] = [file, reference!].map((name) => readFileSync(at('quick', `${stemOf(name)}.png`)));
  expect(ours.equals(theirs)).toBe(true);
});

test.each(NEARLY)('%s gives nearly the masks of %s', async (stem, reference) => {
  expectNearly(stem, await openMasks(at('real', `${stem}.png`)), await openMasks(at('real', `${reference}.png`)));
});

test.each(ofKind('refusal'))('$file ends in $expected', ({ file }) => {
  const rows = readTable(at('real')).filter(({ input }) => path.basename(input) === file);
  expect(rows).toMatchObject([{ status: 'failed', reason: expect.stringMatching(CAUSES[file]), output: '' }]);
});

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
