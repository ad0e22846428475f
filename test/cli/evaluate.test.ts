import { copyFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import type { Evaluation } from '../../library/evaluate/evaluate.ts';
import { SAMPLE, scratch, tffm } from './run.ts';

const at = scratch();

type Bar = [colour: string, row: number, length: number];

async function draw(file: string, bars: Bar[], scale = 1): Promise<void> {
  const rectangles = bars.map(
    ([colour, y, width]) => `<rect x="4" y="${y}" width="${width}" height="2" fill="${colour}"/>`,
  );
  const svg = `<svg width="${64 * scale}" height="${64 * scale}" viewBox="0 0 64 64">${rectangles.join('')}</svg>`;
  await sharp(Buffer.from(svg)).flatten().toFile(at(file));
}

function evaluate(pred: string, ...options: string[]): Evaluation & { status: number | null } {
  const { stdout, status } = tffm('evaluate', '--pred', at(pred), '--truth', at('truth'), '--json', ...options);
  return { ...JSON.parse(stdout), status };
}

beforeAll(async () => {
  await draw('truth/colour.png', [
    ['red', 10, 40],
    ['blue', 20, 40],
    ['white', 30, 20],
  ]);
  await draw('truth/sub/plain.png', [['white', 10, 40]]);
  for (const [folder, scale] of [
    ['good', 1],
    ['large', 2],
  ] as const) {
    await draw(
      `${folder}/colour.png`,
      [
        ['red', 10, 40],
        ['blue', 20, 10],
        ['red', 30, 20],
      ],
      scale,
    );
    await draw(`${folder}/sub/plain.png`, [['blue', 10, 40]], scale);
  }
  await draw('empty/colour.png', []);
  await draw('empty/sub/plain.png', []);
});

test('means leave unknown vessels out of the classes, and count them for combined', () => {
  const { status, mean, count, interval, pictures } = evaluate('good');
  expect(status).toBe(0);
  expect(mean).toMatchObject({ artery: { dice: 1 }, vein: { dice: 0.4 }, combined: { dice: (14 / 17 + 1) / 2 } });
  expect(count).toMatchObject({ artery: { dice: 1 }, combined: { dice: 2 } });
  expect(interval.combined?.dice).toEqual([14 / 17, 1]);
  expect(pictures.map(({ name }) => name)).toEqual(['colour', 'sub/plain']);
});

test('--against pairs the pictures, and an empty prediction is a counted miss', () => {
  const { difference, against, mean } = evaluate('good', '--against', at('empty'));
  expect(difference?.mean.combined?.dice).toBe(mean.combined?.dice);
  expect(against?.misses).toEqual({ artery: 1, vein: 1, combined: 2 });
  expect(against?.mean.combined?.hd95).toBeUndefined();
});

test('masks of another size need --size', () => {
  const run = tffm('evaluate', '--pred', at('large'), '--truth', at('truth'));
  expect(run).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('128 × 128 pixels and the reference 64 × 64'),
  });
  expect(evaluate('large', '--size', '512').mean.vein?.dice).toBe(0.4);
});

test('a missing prediction is named, not dropped silently', () => {
  copyFileSync(at('good/colour.png'), at('partial/colour.png'));
  writeFileSync(at('partial/extra.png'), '');
  expect(evaluate('partial')).toMatchObject({
    status: 2,
    failed: [{ name: 'sub/plain' }],
    withoutReference: ['extra'],
  });
});

test('a photograph is not taken for a mask', () => {
  copyFileSync(SAMPLE, at('photographs/colour.jpg'));
  expect(tffm('evaluate', '--pred', at('photographs'), '--truth', at('truth')).stderr).toContain('not a mask');
});

test('without --json it prints tables', () => {
  const { stdout } = tffm('evaluate', '--pred', at('good'), '--truth', at('truth'), '--against', at('empty'));
  expect(stdout).toMatch(/Dice \(%\) +│ 100\.0 +│ 40\.0 +│ 91\.2 \[82\.4, 100\.0\]/);
  expect(stdout).toContain('Paired differences');
});
