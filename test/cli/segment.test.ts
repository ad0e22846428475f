import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import sharp from 'sharp';
import { openMasks } from '../../library/files.ts';
import { sizeOf } from '../../src/image/classes.ts';
import { photographOf } from '../support/photographs.ts';
import { bmpOf, ppmOf, sharpOf } from '../support/variants.ts';
import { BIN, DICOM, QUICK, readTable, SAMPLE, scratch, tffm, visibleFiles, writeSample } from './run.ts';

const at = scratch();
const segment = (input: string, out: string, ...options: string[]) =>
  tffm('segment', input, '--out', out, ...QUICK, ...options);
const widthOf = async (file: string): Promise<number> => sizeOf(await openMasks(file)).width;

describe('a folder of files as they come', () => {
  const [input, out] = [at('mixed/in'), at('mixed/out')];
  let run: ReturnType<typeof tffm>;

  beforeAll(async () => {
    const upright = await sharp(SAMPLE).resize(240, 200, { fit: 'contain' }).png().toBuffer();
    await sharp(upright).toFile(at('mixed/in/plain.png'));
    await sharp(upright).rotate(-90).withMetadata({ orientation: 6 }).png().toFile(at('mixed/in/turned.PNG'));
    await sharp(upright).ensureAlpha().toFile(at('mixed/in/alpha.png'));
    await sharp(upright).toColourspace('rgb16').tiff({ compression: 'lzw' }).toFile(at('mixed/in/deep.TIF'));
    await sharp(upright).jpeg().toFile(at('mixed/in/visite 1/Zoë, "OD".JPG'));
    await writeSample(100, at('mixed/in/twin.jpg'), at('mixed/in/=1+1.jpg'));
    await writeSample(110, at('mixed/in/twin.png'));
    copyFileSync(path.join(DICOM, 'rle.dcm'), at('mixed/in/1.2.840.5'));
    writeFileSync(at('mixed/in/cut.jpg'), readFileSync(SAMPLE).subarray(0, 9000));
    writeFileSync(at('mixed/in/empty.png'), '');
    writeFileSync(at('mixed/in/notes.txt'), 'not a picture');
    symlinkSync('nowhere', at('mixed/in/broken.jpg'));
    symlinkSync(input, at('mixed/in/loop'));
    run = segment(input, out);
  });

  test('every picture has a row, and bad ones their reason', () => {
    const rows = readTable(out);
    const failed = rows.filter(({ status }) => status === 'failed');
    expect(rows).toHaveLength(12);
    expect(failed.map((row) => path.basename(row.input))).toEqual(['broken.jpg', 'cut.jpg', 'empty.png']);
    expect(failed.every(({ reason }) => reason.length > 10)).toBe(true);
    expect(run.status).toBe(2);
    expect(run.stderr).toMatch(/cut\.jpg: .*cut short/);
    expect(run.stderr).toContain('notes.txt');
  });

  test('outputs keep their paths, and twins get a name each', async () => {
    const stems = ['1.2.840.5', '=1+1', 'alpha', 'deep', 'plain', 'turned', 'twin', 'twin~2', 'visite 1/Zoë, "OD"'];
    expect(visibleFiles(out)).toEqual([...stems.map((stem) => `${stem}.png`), 'results.csv'].sort());
    expect([await widthOf(`${out}/twin.png`), await widthOf(`${out}/twin~2.png`)]).toEqual([100, 110]);
  });

  test.each(['turned', 'alpha', 'deep'])('%s gives the plain mask', (stem) => {
    expect(readFileSync(`${out}/${stem}.png`).equals(readFileSync(`${out}/plain.png`))).toBe(true);
  });

  test('a name stays text in a spreadsheet', () => {
    expect(readTable(out).map(({ output }) => output)).toContain("'=1+1");
  });

  test('a bad file that is taken away leaves the table', () => {
    for (const name of ['broken.jpg', 'cut.jpg', 'empty.png']) rmSync(path.join(input, name));
    expect(segment(input, out)).toMatchObject({ status: 0, stderr: expect.stringContaining('9 already done') });
    expect(readTable(out)).toHaveLength(9);
  });
});

test('every command takes the same kinds of picture, and names what it leaves out', async () => {
  const { image } = await photographOf('clean-small.dcm');
  const mask = { ...image, data: image.data.map((value, i) => (i % 3 === 0 && value > 230 ? 255 : 0)) };
  for (const [folder, picture] of Object.entries({ photographs: image, masks: mask })) {
    const jpeg = await sharpOf(picture).jpeg({ quality: 100, chromaSubsampling: '4:4:4' }).toBuffer();
    const files = { 'a.jfif': jpeg, b: jpeg, 'c.bmp': bmpOf(picture), 'd.ppm': ppmOf(picture), 'x.heic': 'x' };
    for (const [name, content] of Object.entries(files)) writeFileSync(at('kinds', folder, name), content);
    await sharpOf(picture)
      .webp({ lossless: true })
      .toFile(at('kinds', folder, 'e.webp'));
    await sharpOf(picture).toFile(at('kinds', folder, 'f.gif'));
  }
  const runs = [
    segment(at('kinds/photographs'), at('kinds/segmented')),
    tffm('measure', at('kinds/masks'), '--out', at('kinds/measured')),
    tffm('evaluate', '--pred', at('kinds/segmented'), '--truth', at('kinds/masks'), '--json'),
  ];
  for (const run of runs)
    expect(run).toMatchObject({ status: 0, stderr: expect.stringMatching(/Left out \S+x\.heic/) });
  for (const out of ['segmented', 'measured'])
    expect(readTable(at('kinds', out)).map(({ output }) => output)).toEqual([...'abcdef']);
  expect(JSON.parse(runs[2].stdout).pictures).toHaveLength(6);
});

test('outputs among the inputs overwrite none, and are not taken for inputs', async () => {
  const folder = at('same');
  await writeSample(100, at('same/eye.png'));
  await writeSample(100, at('same/other.jpg'));
  const before = readFileSync(at('same/eye.png'));
  for (let run = 0; run < 2; run++) expect(segment(folder, folder).status).toBe(0);
  expect(visibleFiles(folder)).toEqual(['eye.png', 'eye~2.png', 'other.jpg', 'other.png', 'results.csv']);
  expect(readFileSync(at('same/eye.png'))).toEqual(before);

  const clash = tffm(
    'segment',
    at('same/other.jpg'),
    at('same/other.png'),
    '--out',
    folder,
    ...QUICK,
    '--format',
    'overlay',
  );
  expect(clash).toMatchObject({ status: 1, stderr: expect.stringContaining('would overwrite the input') });
});

test('a second run redoes what changed, and only that', async () => {
  const [input, out] = [at('again/in'), at('again/out')];
  await writeSample(100, at('again/in/kept.jpg'), at('again/in/changed.jpg'), at('again/in/lost.jpg'));
  segment(input, out);
  const { ino } = statSync(`${out}/kept.png`);
  await writeSample(120, at('again/in/changed.jpg'));
  rmSync(`${out}/lost.png`);
  expect(segment(input, out).stderr).toContain('2 done, 1 already done');
  expect(statSync(`${out}/kept.png`).ino).toBe(ino);
  expect(await widthOf(`${out}/changed.png`)).toBe(120);

  expect(tffm('segment', input, '--out', out, '--model', SAMPLE)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: The network cannot/),
  });
  expect(readTable(out)).toHaveLength(3);

  expect(tffm('segment', input, '--out', out, ...QUICK.slice(0, 2)).stderr).toContain('3 done.');
  expect(readTable(out).map(({ repaired }) => repaired)).toEqual(['true', 'true', 'true']);

  renameSync(input, at('again/moved'));
  writeFileSync(at('again/moved/changed.jpg'), 'no longer a picture');
  const addOverlay = (...options: string[]) =>
    tffm('segment', at('again/moved'), '--out', out, '--format', 'overlay', ...options);
  // The repaired result of the picture that is gone would stand beside plain ones.
  expect(addOverlay(...QUICK).status).toBe(1);
  addOverlay(...QUICK.slice(0, 2));
  expect(visibleFiles(out).filter((name) => name.startsWith('kept'))).toEqual(['kept.overlay.png', 'kept.png']);
});

test('the longest name that a file can have is shortened, not fatal', async () => {
  await writeSample(100, at('long/in/eye.jpg'), at('long/in', `${'é'.repeat(125)}.jpg`));
  expect(segment(at('long/in'), at('long/out')).status).toBe(0);
  expect(visibleFiles(at('long/out'))).toContain(`${'é'.repeat(105)}.png`);
});

test('killed and interrupted, it resumes to whole files and one row each', async () => {
  const stems = Array.from({ length: 40 }, (_, i) => String(i + 10));
  const [input, out] = [at('kill/in'), at('kill/out')];
  const [first, ...copies] = stems.map((stem) => at(`kill/in/${stem}.jpg`));
  await writeSample(200, first, ...copies);
  const stopAt = async (stem: string, signal: NodeJS.Signals): Promise<unknown[]> => {
    const child = spawn(process.execPath, [BIN, 'segment', input, '--out', out, '--threads', '2', ...QUICK], {
      stdio: 'ignore',
    });
    const exit = once(child, 'exit');
    while (child.exitCode === null && !existsSync(`${out}/${stem}.png`)) await setTimeout(2);
    child.kill(signal);
    return exit;
  };
  expect(await stopAt('12', 'SIGKILL')).toEqual([null, 'SIGKILL']);
  expect(await stopAt('20', 'SIGINT')).toEqual([130, null]);
  expect(readTable(out).length).toBeLessThan(stems.length);

  expect(segment(input, out).status).toBe(0);
  expect(visibleFiles(out)).toEqual([...stems.map((stem) => `${stem}.png`), 'results.csv']);
  expect(readTable(out).map(({ output, status }) => [output, status])).toEqual(stems.map((stem) => [stem, 'done']));
  expect(new Set(stems.map((stem) => readFileSync(`${out}/${stem}.png`, 'hex'))).size).toBe(1);
});

describe('shards', () => {
  const input = at('shards/in');
  const shard = (index: number, out: string) => segment(input, at('shards', out), '--shard', `${index}/2`);
  let whole: Record<string, string>[];

  beforeAll(async () => {
    await writeSample(100, at('shards/in/a.jpg'), at('shards/in/sub/b.jpg'));
    await writeSample(110, at('shards/in/a.png'));
    segment(input, at('shards/whole'));
    whole = readTable(at('shards/whole'));
  });

  test('in one folder, merge waits for all of them', () => {
    shard(2, 'shared');
    expect(tffm('merge', at('shards/shared'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('shard 2: 1.'),
    });
    shard(1, 'shared');
    expect(tffm('merge', at('shards/shared')).status).toBe(0);
    expect(readTable(at('shards/shared'))).toEqual(whole);
  });

  test('in a folder each, merge gathers the files', () => {
    shard(1, 'first');
    shard(2, 'second');
    expect(tffm('merge', at('shards/first'), at('shards/second'), '--out', at('shards/merged')).status).toBe(0);
    expect(readTable(at('shards/merged'))).toEqual(whole);
    expect(visibleFiles(at('shards/merged'))).toEqual(visibleFiles(at('shards/whole')));
  });
});

test.each([
  [['--format', 'png,gif'], 'Choose from png'],
  [['--shard', '0/2'], 'I from 1 to N'],
  [['--model', 'missing.onnx'], 'There is no missing.onnx'],
  [['--threads', '0'], 'whole number'],
])('%j is refused', (options, message) => {
  const run = tffm('segment', SAMPLE, '--out', at('refused'), ...options);
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(at('refused'))).toBe(false);
});

test('onnxruntime starts no telemetry, which would leave an ID in the home folder', () => {
  const home = path.dirname(at('home/any'));
  const command = [BIN, 'segment', SAMPLE, '--out', at('private'), ...QUICK];
  // Nothing else is passed on, since onnxruntime keeps quiet by itself where it sees CI's variables.
  expect(spawnSync(process.execPath, command, { env: { HOME: home } }).status).toBe(0);
  expect(visibleFiles(home)).toEqual([]);
});

test("a stranger's results.csv is left alone", () => {
  writeFileSync(at('stranger/results.csv'), 'mine');
  expect(segment(SAMPLE, at('stranger')).status).toBe(1);
  expect(readFileSync(at('stranger/results.csv'), 'utf8')).toBe('mine');
});
