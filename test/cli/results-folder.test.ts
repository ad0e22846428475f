import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs, { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ROOT } from '../support/programs.ts';
import { BIN, QUICK, readTable, scratch, tffm, tffmWith, visibleFiles, writeSample } from './run.ts';

const root = scratch();
let count = 0;
let at: (...parts: string[]) => string;
let [input, out] = ['', ''];

const segment = (...options: string[]) => tffm('segment', input, '--out', out, ...QUICK, ...options);
const repaired = (folder: string, ...options: string[]) =>
  tffm('segment', folder, '--out', out, ...QUICK.slice(0, 2), ...options);
const column = (name: string, table?: string): string[] => readTable(out, table).map((row) => row[name]);
const text = (name: string): string => readFileSync(path.join(out, name), 'latin1');
const snapshot = () => Object.fromEntries(visibleFiles(out).map((name) => [name, text(name)]));

beforeEach(async () => {
  const folder = String(count++);
  at = (...parts) => root(folder, ...parts);
  [input, out] = [at('in'), at('out')];
  await writeSample(100, at('in/a.jpg'));
  await writeSample(110, at('in/b.jpg'));
});

describe("someone's files", () => {
  test('a file beside an output survives every run, and its name is not taken from it', () => {
    segment();
    writeFileSync(at('out/a.json'), 'mine');
    expect(segment('--format', 'overlay').status).toBe(0);
    expect(segment('--format', 'json')).toMatchObject({ status: 2, stderr: expect.stringMatching(/a\.json is not/) });
    expect(text('a.json')).toBe('mine');
    rmSync(at('out/a.json'));
    expect(segment().status).toBe(0);
    expect(JSON.parse(text('a.json'))).toHaveProperty('connectivity');
  });

  test('a corrected mask stays, also if its size and time are as before', () => {
    segment();
    const [{ mtimeMs }, corrected] = [fs.statSync(at('out/a.png')), text('a.png').slice(0, -1) + '!'];
    writeFileSync(at('out/a.png'), corrected, 'latin1');
    expect(segment()).toMatchObject({ status: 0, stderr: expect.stringMatching(/Kept .*a\.png/) });
    expect(column('reason')).toEqual([expect.stringContaining('a.png'), '']);
    fs.utimesSync(at('out/a.png'), new Date(), mtimeMs / 1000);
    segment('--format', 'overlay');
    repaired(input);
    expect(text('a.png')).toBe(corrected);
  });

  test('corrections stay with their picture, when it is renamed and when another takes its path', async () => {
    segment();
    for (const name of ['a', 'b']) writeFileSync(at(`out/${name}.png`), name);
    renameSync(at('in/a.jpg'), at('in/c.jpg'));
    await writeSample(120, at('in/b.jpg'));
    segment();
    expect(readTable(out).map((row) => [path.basename(row.input), row.output, row.width])).toEqual([
      ['c.jpg', 'a', '100'],
      ['b.jpg', 'b', '110'],
      ['b.jpg', 'b~2', '120'],
    ]);
    expect([text('a.png'), text('b.png')]).toEqual(['a', 'b']);
  });

  test('a table with a new column stays, and the current one is beside it until it is moved', async () => {
    segment();
    const mine = text('results.csv').replaceAll('\n', ',grade\n');
    writeFileSync(at('out/results.csv'), mine);
    await writeSample(120, at('in/c.jpg'));
    for (let run = 0; run < 2; run++)
      expect(segment()).toMatchObject({ status: 2, stderr: expect.stringContaining('results~2.csv') });
    expect([text('results.csv'), column('output', 'results~2.csv')]).toEqual([mine, ['a', 'b', 'c']]);
    renameSync(at('out/results.csv'), at('out/mine.csv'));
    expect(segment().status).toBe(0);
    expect(visibleFiles(out)).toEqual(['a.png', 'b.png', 'c.png', 'mine.csv', 'results.csv']);
  });
});

describe('finished results', () => {
  test('stay when their input goes bad, and the table says so until it is back', () => {
    segment('--measure-anyway');
    const [mask, areas, photograph] = [text('a.png'), column('vessel_area_px2'), readFileSync(at('in/a.jpg'))];
    writeFileSync(at('in/a.jpg'), 'no longer a picture');
    expect(segment('--format', 'overlay').status).toBe(2);
    expect([text('a.png'), column('vessel_area_px2')]).toEqual([mask, areas]);
    expect(column('reason')).toEqual([expect.stringContaining('earlier result'), '']);
    writeFileSync(at('in/a.jpg'), photograph);
    expect(segment()).toMatchObject({ status: 0, stderr: expect.stringContaining('2 already done') });
    expect(column('reason')).toEqual(['', '']);
  });

  test('keep their measurements and scale when another format is added', () => {
    segment('--measure-anyway', '--um-per-px', '90');
    const table = text('results.csv');
    expect(Number(column('vessel_area_mm2')[0])).toBeGreaterThan(0);
    for (const format of ['overlay', 'report']) segment('--format', format);
    expect(text('results.csv')).toBe(table);
  });

  test('are found for a cohort that is copied, given twice, or given by its parent', () => {
    segment();
    cpSync(input, at('copies/copy'), { recursive: true });
    for (const folders of [[at('copies/copy')], [input, at('copies/copy')], [at('copies')]]) {
      expect(tffm('segment', ...folders, '--out', out, ...QUICK).stderr).toMatch(/^2 already done/m);
      expect(visibleFiles(out)).toEqual(['a.png', 'b.png', 'results.csv']);
    }
    expect(column('input')).toEqual([at('copies/copy/a.jpg'), at('copies/copy/b.jpg')]);
  });

  test('are found for a copy under other names', () => {
    segment();
    cpSync(at('in/a.jpg'), at('coded/0042.jpg'));
    expect(tffm('segment', at('coded'), '--out', out, ...QUICK).stderr).toMatch(/keep the name a\.\n1 already done/);
    expect(column('input')).toEqual([at('coded/0042.jpg'), at('in/b.jpg')]);
  });

  test('follow inputs that are renamed or swapped', () => {
    segment('--format', 'png,json');
    renameSync(at('in/b.jpg'), at('in/c.jpg'));
    renameSync(at('in/a.jpg'), at('in/b.jpg'));
    expect(segment().status).toBe(0);
    expect(visibleFiles(out)).toEqual(['b.json', 'b.png', 'c.json', 'c.png', 'results.csv']);
    expect(column('width')).toEqual(['100', '110']);
  });

  test('follow a rename, wherever the run that meets it is killed', () => {
    segment('--format', 'json');
    for (let step = 1, name = 'a', isKilled = true; isKilled; step++) {
      renameSync(at(`in/${name}.jpg`), at(`in/${(name = `a${step}`)}.jpg`));
      isKilled = tffmWith({ KILL_AT_STEP: `${step}` }, 'segment', input, '--out', out, ...QUICK).status === null;
      expect(segment().status).toBe(0);
      expect(visibleFiles(out)).toEqual([`${name}.json`, `${name}.png`, 'b.json', 'b.png', 'results.csv']);
      expect(column('output')).toEqual([name, 'b']);
    }
  });

  test('are no inputs, wherever they lie', () => {
    tffm('segment', input, '--out', at('in/first'), ...QUICK, '--format', 'png,seg,overlay,json');
    expect(segment()).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Left out') });
    expect(column('output')).toEqual(['a', 'b']);
  });
});

describe('unlike results', () => {
  beforeEach(async () => {
    await writeSample(120, at('batch/c.jpg'));
    segment();
  });

  test('are refused, by their difference, until --redo makes them all again', () => {
    const before = snapshot();
    expect(repaired(at('batch'))).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/repair on instead of repair off.*--redo/),
    });
    expect(tffm('segment', at('batch'), '--out', out, '--no-repair').stderr).toMatch(
      /model tffm instead of the model sha256/,
    );
    expect(snapshot()).toEqual(before);
    expect(repaired(at('batch'), '--redo').status).toBe(0);
    expect(column('repaired')).toEqual(['true', 'true', 'true']);
  });

  test('cannot be made again without their photographs', () => {
    rmSync(at('in/a.jpg'));
    expect(repaired(at('batch'), '--redo')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('a.jpg is gone'),
    });
  });

  test('give no values beside the others when making them again fails', () => {
    writeFileSync(at('in/a.jpg'), 'no longer a picture');
    expect(repaired(input).status).toBe(2);
    expect([column('status'), column('repaired')]).toEqual([
      ['unfinished', 'done'],
      ['', 'true'],
    ]);
    expect(existsSync(at('out/a.png'))).toBe(true);
  });

  test('are not merged', () => {
    tffm('segment', at('batch'), '--out', at('other'), ...QUICK.slice(0, 2));
    expect(tffm('merge', out, at('other'), '--out', at('merged'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('repair on'),
    });
    expect(visibleFiles(at('merged'))).toEqual([]);
  });
});

describe('mishaps', () => {
  const start = (...args: string[]) =>
    spawn(process.execPath, [BIN, 'segment', ...args, '--out', out, ...QUICK], { stdio: 'ignore' });

  test('a second run into a folder in use is refused, and the first loses nothing', async () => {
    await writeSample(120, at('batch/a.jpg'));
    const first = start(input);
    const exit = once(first, 'exit');
    while (!existsSync(`${out}/.tffm/staging`)) await setTimeout(1);
    first.kill('SIGSTOP');
    const second = tffm('segment', at('batch'), '--out', out, ...QUICK);
    first.kill('SIGCONT');
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining(`process ${first.pid}`) });
    expect([await exit, column('width')]).toEqual([
      [0, null],
      ['100', '110'],
    ]);
  });

  test('the shards of one run share a folder at the same time', async () => {
    const exits = await Promise.all(['1/2', '2/2'].map((shard) => once(start(input, '--shard', shard), 'exit')));
    expect([...exits.map(([status]) => status), tffm('merge', out).status]).toEqual([0, 0, 0]);
    expect(column('output')).toEqual(['a', 'b']);
  });

  test('a file that runs out of memory, and a folder that cannot be read, cost only themselves', async () => {
    await writeSample(120, at('in/locked/c.jpg'));
    const run = tffmWith(
      { KILL_ON_FILE: 'a.jpg', DENY: 'locked' },
      'segment',
      input,
      '--out',
      out,
      ...QUICK,
      '--threads',
      '1',
    );
    expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/locked: .*permission denied/) });
    expect(readTable(out)).toMatchObject([{ reason: expect.stringContaining('memory') }, { status: 'done' }]);
  });

  test.each([
    ['ENOSPC', 'no space left on device'],
    ['EROFS', 'read-only file system'],
  ])('%s stops the run with a plain message, and changes nothing', (code, message) => {
    segment();
    const before = snapshot();
    const run = tffmWith({ FAIL_WITH: code }, 'segment', input, '--out', out, ...QUICK, '--format', 'json');
    expect(run).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`cannot be written to ${out}: ${message}`),
    });
    expect(snapshot()).toEqual(before);
  });

  test('a mistyped folder gets a plain message, and no results folder', () => {
    expect(tffm('segment', `${input}n`, '--out', out)).toMatchObject({
      status: 1,
      stderr: `error: There is no file or folder ${input}n.\n`,
    });
    expect(existsSync(out)).toBe(false);
    expect(tffm('segment', input, '--out', at('in/a.jpg'), ...QUICK).stderr).toMatch(
      /^error: Results cannot be written to .*: not a directory/,
    );
  });
});

describe('a folder of format 1, from release 0.3.0', () => {
  const stored = path.join(ROOT, 'test/fixtures/stored/results-1');

  beforeEach(() => {
    input = at('photographs');
    cpSync(`${stored}/photographs`, input, { recursive: true });
    cpSync(`${stored}/results`, out, { recursive: true });
    // Git keeps no times, and an entry is written after its outputs.
    for (const name of visibleFiles(out)) fs.utimesSync(path.join(out, name), 1e9, 1e9);
  });

  test('opens whole', () => {
    const before = snapshot();
    tffm('merge', out);
    expect(snapshot()).toEqual(before);
    out = at('merged');
    tffm('merge', at('out'), '--out', out);
    expect(snapshot()).toEqual(before);
  });

  test('is made again under the same names, with its measurements, and keeps what was changed', () => {
    const corrected = text('a.png').slice(0, -1) + '!';
    writeFileSync(at('out/a.png'), corrected, 'latin1');
    fs.utimesSync(at('out/a.png'), new Date(), Date.now() / 1000 + 1);
    expect(segment().stderr).toMatch(/instead of release 0\.3\.0/);
    expect(visibleFiles(out)).toEqual(['a.png', 'results.csv', 'visit 2/b.png']);
    expect([text('a.png'), column('um_per_px'), column('backend')]).toEqual([
      corrected,
      ['90', '', '90'],
      ['native', '', 'native'],
    ]);
  });
});
