import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { openMasks } from '../../library/files.ts';
import { readDataset } from '../../src/dicom/dataset.ts';
import { diceOf } from '../support/photographs.ts';
import { ROOT } from '../support/programs.ts';
import { readTable, SAMPLE, scratch, tffm, visibleFiles } from './run.ts';

const at = scratch();

describe('the sample, in every format', () => {
  const out = at('sample');
  let row: Record<string, string>;

  beforeAll(() => {
    const formats = 'png,seg,overlay,json,sr,report,graph';
    expect(tffm('segment', SAMPLE, '--out', out, '--measure', '--um-per-px', '9', '--format', formats).status).toBe(0);
    [row] = readTable(out);
  });

  test('has its files', () => {
    const suffixes = [
      'graphml',
      'json',
      'overlay.png',
      'png',
      'report.html',
      'seg.dcm',
      'source.dcm',
      'sr.dcm',
      'trees.json',
    ];
    expect(visibleFiles(out)).toEqual(['results.csv', ...suffixes.map((suffix) => `retina.${suffix}`)]);
  });

  test('has the same values in the table and the JSON', () => {
    const { measurements } = JSON.parse(readFileSync(`${out}/retina.json`, 'utf8'));
    expect(measurements).toContainEqual(
      expect.objectContaining({ id: 'avr', value: expect.closeTo(Number(row.avr), 5) }),
    );
    expect(Number(row.crae_um) / Number(row.crae_px)).toBeCloseTo(9, 4);
    expect(row).toMatchObject({ gradable: 'true', repaired: 'true', scale_source: 'user' });
  });

  test('has an SR that refers to its SEG, and a SEG that refers to its source', () => {
    const [source, seg, sr] = ['source', 'seg', 'sr'].map((kind) => readFileSync(`${out}/retina.${kind}.dcm`));
    expect(seg.includes(readDataset(source).text('SOPInstanceUID')!)).toBe(true);
    expect(sr.includes(readDataset(seg).text('SOPInstanceUID')!)).toBe(true);
  });

  test('measures the same from its mask, into the same table', () => {
    const disc = [row.disc_x, row.disc_y, row.disc_radius_px].join(',');
    expect(tffm('measure', `${out}/retina.png`, '--out', out, '--disc', disc).status).toBe(0);
    const [first, second] = readTable(out);
    expect(first).toEqual(row);
    for (const column of ['crae_px', 'crve_px', 'avr', 'artery_tortuosity', 'vein_tortuosity']) {
      expect(Number(second[column]) / Number(row[column])).toBeCloseTo(1, 3);
    }
    expect(second).toMatchObject({ vessel_density_percent: '', vessel_sparsity_px: '', vessel_largest_gap_px: '' });
    expect(second.not_measured).toContain('field of view');
  });

  test('with --no-repair, is the golden mask, in more pieces', async () => {
    tffm('segment', SAMPLE, '--out', at('plain'), '--no-repair', '--measure');
    const [masks, golden] = await Promise.all(
      [at('plain/retina.png'), `${ROOT}/models/golden/tffm.png`].map(openMasks),
    );
    expect(diceOf(masks.artery!, golden.artery!)).toBeGreaterThan(0.97);
    expect(diceOf(masks.vein!, golden.vein!)).toBeGreaterThan(0.97);
    expect(Number(readTable(at('plain'))[0].artery_components)).toBeGreaterThan(2 * Number(row.artery_components));
  });
});

describe('a drawn mask of six arteries 10 px wide and six veins 14 px wide', () => {
  const mask = at('star.png');

  beforeAll(async () => {
    const spokes = Array.from({ length: 12 }, (_, i) => {
      const [colour, width] = i % 2 ? ['blue', 14] : ['red', 10];
      return `<rect x="50" y="${-Number(width) / 2}" width="230" height="${width}" fill="${colour}" transform="translate(300 300) rotate(${30 * i + 7})"/>`;
    });
    await sharp(Buffer.from(`<svg width="600" height="600">${spokes.join('')}</svg>`))
      .flatten()
      .toFile(mask);
  });

  test("gives Knudtson's calibres", () => {
    tffm('measure', mask, '--out', at('star'), '--disc', '300,300,60');
    const [row] = readTable(at('star'));
    expect(Math.abs(Number(row.crae_px) / 17.4843 - 1)).toBeLessThan(0.014);
    expect(Math.abs(Number(row.crve_px) / (1.4 * 21.3761) - 1)).toBeLessThan(0.014);
    expect(Number(row.vein_tortuosity)).toBeCloseTo(1, 2);
  });

  test('without --disc, has empty calibres and says why', () => {
    expect(tffm('measure', mask, '--out', at('star')).status).toBe(0);
    expect(readTable(at('star'))).toMatchObject([
      { crae_px: '', avr: '', not_measured: expect.stringContaining('--disc') },
    ]);
  });

  test('as numbers, in 8 or 16 bits, needs --labels and then measures the same', async () => {
    const { artery, vein } = await openMasks(mask);
    const numbers = artery!.data.map((value, i) => 2 * value + vein!.data[i]);
    const raw = { width: 600, height: 600, channels: 1 } as const;
    await sharp(numbers, { raw }).toColourspace('b-w').toFile(at('numbers/8.png'));
    await sharp(Uint16Array.from(numbers), { raw }).toColourspace('grey16').toFile(at('numbers/16.png'));
    const measure = (...options: string[]) => tffm('measure', at('numbers'), '--out', at('numbered'), ...options);
    expect(measure()).toMatchObject({ status: 2, stderr: expect.stringContaining('--labels') });
    expect(measure('--labels', 'artery=2, Vein=1').status).toBe(0);
    const { artery_area_px2, vein_area_px2 } = readTable(at('star'))[0];
    expect(readTable(at('numbered'))).toMatchObject(Array(2).fill({ artery_area_px2, vein_area_px2 }));
  });

  test.each([
    [['--labels', 'artery=1,vein=1'], 1, 'own number'],
    [['--disc', '300,300'], 1, 'X,Y,R'],
    [['--um-per-px', '0.008'], 1, 'micrometres'],
    [['--disc', '900,300,60'], 2, 'outside'],
  ])('%j is refused', (options, status, message) => {
    const run = tffm('measure', mask, '--out', at('refused'), ...options);
    expect(run).toMatchObject({ status, stderr: expect.stringContaining(message) });
  });
});
