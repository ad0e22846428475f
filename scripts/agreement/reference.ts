// How calibres from the networks agree with those from reference masks, and how far they move with the photograph.
// usage: node scripts/agreement/reference.ts DATA PLOT.svg
import { writeFileSync } from 'node:fs';
import { masksFromLabels } from '../../src/evaluation/labels.ts';
import type { RgbImage } from '../../src/image/image.ts';
import { median } from '../../src/statistics.ts';
import { withSharp } from '../../test/measure/support/degrade.ts';
import { picturesOf, readPicture } from '../data-sets.ts';
import { icc, limitsOfAgreement } from '../statistics.ts';
import { printTable, segment, valuesOf, type Values } from './pipeline.ts';
import { blandAltman } from './plot.ts';

const SETS = ['LES', 'HRF'];
const CALIBRES = [
  { id: 'avr', label: 'AVR', decimals: 3 },
  { id: 'crae_um', label: 'CRAE, µm', decimals: 1 },
  { id: 'crve_um', label: 'CRVE, µm', decimals: 1 },
];
const MASKS = ['TFFM, repaired', 'Baseline, repaired', 'TFFM, plain', 'Baseline, plain'];
const CHANGES: Record<string, { zoom: number; apply(image: RgbImage): Promise<RgbImage> }> = {
  Mirrored: { zoom: 1, apply: (image) => withSharp(image, (picture) => picture.flop()) },
  'Turned by 20°': { zoom: 1, apply: (image) => withSharp(image, (picture) => picture.rotate(20)) },
  'Half the size': { zoom: 0.5, apply: (image) => withSharp(image, (picture) => picture.resize(image.width >> 1)) },
};
const MOVING = ['avr', 'crae_px', 'crve_px', 'disc_diameter_px', 'artery_tortuosity', 'vein_tortuosity'];

interface Case {
  set: string;
  values: Record<string, Values>;
}

async function study(set: string, photograph: string, labels: string): Promise<Case> {
  const image = await readPicture(photograph);
  const [tffm, baseline] = [await segment(image), await segment(image, 'baseline')];
  const masks = [tffm.masks, baseline.masks, tffm.plain, baseline.plain];
  const values = Object.fromEntries(MASKS.map((name, i) => [name, valuesOf(masks[i], tffm)]));
  values.reference = valuesOf(masksFromLabels(await readPicture(labels)), tffm);
  for (const [name, { apply }] of Object.entries(CHANGES)) {
    const changed = await segment(await apply(image));
    values[name] = valuesOf(changed.masks, changed);
  }
  const brief = (name: string): string => ['crae_px', 'crve_px'].map((id) => values[name][id]?.toFixed(1)).join('/');
  console.error(photograph, Object.keys(values).map(brief).join(' '));
  return { set, values };
}

function pairsOf(cases: Case[], first: string, second: string, id: string): number[][] {
  return cases.flatMap(({ values }) => {
    const [a, b] = [values[first][id], values[second][id]];
    return a === undefined || b === undefined ? [] : [[a, b]];
  });
}

async function main(data: string, plot: string): Promise<void> {
  const cases: Case[] = [];
  for (const set of SETS)
    for (const { image, labels } of picturesOf(data, set)) cases.push(await study(set, image, labels));
  const bySet = (masks: string, id: string): Record<string, number[][]> =>
    Object.fromEntries(
      SETS.map((set) => [
        set,
        pairsOf(
          cases.filter((one) => one.set === set),
          'reference',
          masks,
          id,
        ),
      ]),
    );

  printTable(
    ['Value', 'Masks', 'Pictures', 'ICC', ...SETS.map((set) => `ICC, ${set}`), 'Bias', '95% limits of agreement'],
    CALIBRES.flatMap(({ id, label, decimals }) =>
      MASKS.map((masks) => {
        const sets = Object.values(bySet(masks, id));
        const [bias, low, high] = Object.values(limitsOfAgreement(sets.flat())).map((value) => value.toFixed(decimals));
        const iccs = [sets.flat(), ...sets].map((pairs) => icc(pairs).toFixed(2));
        return [label, masks, sets.flat().length, ...iccs, bias, `${low} to ${high}`];
      }),
    ),
  );
  printTable(
    ['Photograph', ...MOVING.map((id) => `\`${id}\``)],
    Object.entries(CHANGES).map(([name, { zoom }]) => [
      name,
      ...MOVING.map((id) => {
        const moves = pairsOf(cases, MASKS[0], name, id).map(
          ([a, b]) => 100 * Math.abs(b / a / (id.endsWith('_px') ? zoom : 1) - 1),
        );
        return `${median(moves).toFixed(1)}% (${Math.max(...moves).toFixed(1)}%), n = ${moves.length}`;
      }),
    ]),
  );
  const panels = MASKS.slice(0, 2).map((masks) =>
    CALIBRES.map(({ id, label, decimals }) => ({ title: `${label}: ${masks}`, decimals, sets: bySet(masks, id) })),
  );
  writeFileSync(plot, blandAltman(panels));
}

void main(process.argv[2], process.argv[3]);
