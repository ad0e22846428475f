import { stringify } from 'csv-stringify/sync';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../../scripts/scratch-folder.ts';
import { readSr } from '../../src/dicom/read-sr.ts';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import { writeSr } from '../../src/dicom/write-sr.ts';
import type { Source } from '../../src/image/photograph.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { measureVessels, type MeasureInput } from '../../src/measure/measure.ts';
import type { Quality } from '../../src/quality/quality.ts';
import { CSV_OPTIONS } from '../../src/report/csv.ts';
import { reportPage } from '../../src/report/page.ts';
import { measurementJson, measurementRow, quantitiesOf } from '../../src/report/rows.ts';
import { dciodvfyErrors, describeWith, program, pythonModule, runPython } from '../support/programs.ts';
import { ARTERY_WIDTHS, drawEye, EYE_SIDE, spokes } from './support/shapes.ts';

const folder = scratchFolder();

const provenance = { ...provenanceOf('tffm', 'wasm'), isRepaired: true, isEdited: true };
const source: Source = {
  frame: 2,
  isDicom: true,
  header: {
    ...{ SOPClassUID: '1.2.840.10008.5.1.4.1.1.77.1.5.1', SOPInstanceUID: '2.25.1', SeriesInstanceUID: '2.25.2' },
    ...{ StudyInstanceUID: '2.25.3', Rows: EYE_SIDE, Columns: EYE_SIDE, NumberOfFrames: 2, ImageLaterality: 'R' },
    ...{ PatientName: 'Żółć^<script>alert(1)</script>', PatientID: '"><img src=x>' },
  },
};
const drawn = drawEye(7, 1, spokes(ARTERY_WIDTHS.slice(1), 0));
const eye: MeasureInput = { ...drawn, landmarks: { ...drawn.landmarks, fovea: { x: 600, y: 330 } }, taggedSide: 'R' };
const CASES: [string, MeasureInput][] = [
  ['a colour photograph', eye],
  ['a red-free one without landmarks', { masks: { vessel: eye.masks.vein }, landmarks: {} }],
  ['one that is not gradable', { ...eye, quality: { isGradable: false, reasons: ['Too dark.'] } as Quality }],
];

function report(input: MeasureInput) {
  const result = measureVessels(input);
  const seg = writeSeg(input.masks, source, provenance);
  const { bytes } = writeSr(result, source, seg, provenance);
  const file = path.join(folder, 'sr.dcm');
  writeFileSync(file, bytes);
  const present = quantitiesOf(result).filter(({ value }) => value !== undefined);
  return { seg, bytes, file, values: Object.fromEntries(present.map(({ id, value }) => [id, value])) };
}

test('our reader gives back the values, flags, notes and references of our SR', () => {
  const { bytes, seg, values } = report(eye);
  const stored = readSr(bytes);
  expect(Object.fromEntries(stored.values.map(({ id, value }) => [id, value]))).toEqual(values);
  expect(stored.values.find(({ id }) => id === 'crae_um')).toMatchObject({
    unit: 'µm',
    flag: 'From 5 arteries, not 6.',
  });
  expect(stored.notes.map(({ text }) => text).join()).toMatch(/15\.00 µm\/px.*says right eye.*research/);
  expect(stored.references).toEqual(['2.25.1', seg.SOPInstanceUID]);
  expect(() => readSr(seg.bytes)).toThrow('not a Comprehensive SR');
});

describeWith(program('dciodvfy', 'dicom3tools'))('dciodvfy', () => {
  test.each(CASES)('finds no error in the SR of %s', (_, input) => {
    expect(dciodvfyErrors(report(input).file)).toEqual([]);
  });
});

describeWith(pythonModule('highdicom'))('highdicom', () => {
  const read = (file: string) => runPython<Record<string, object>>(path.join(import.meta.dirname, 'read_sr.py'), file);

  test('reads the same values, and finds the segments, the landmarks and the vessels', () => {
    const { file, seg, values } = report(eye);
    const found = read(file);
    expect(found.values).toEqual(values);
    expect(found).toMatchObject({
      codes: Object.keys(values).length,
      parameters: ['repair=on edited=yes', 'backend=wasm'],
      units: { crae_um: 'um', crae_px: '{pixels}', avr: '{ratio}' },
      segments: [
        ['Artery', seg.SOPInstanceUID, [1]],
        ['Vein', seg.SOPInstanceUID, [2]],
      ],
      regions: { Fovea: [[600.5, 330.5]] },
    });
    expect(found.diameters).toHaveLength(11);
  });

  test('reads the same values for a red-free photograph', () => {
    const { file, values } = report(CASES[1][1]);
    expect(read(file).values).toEqual(values);
  });
});

test('a row explains its empty cells, and a spreadsheet runs none of its text', () => {
  const row = measurementRow(measureVessels(CASES[1][1]));
  expect(row.crae_px).toBeUndefined();
  expect(row.not_measured).toMatch(/told from veins in this picture\. \[crae_px crve_px avr /);
  expect(stringify([{ input: '=1+1', x: -2, avr: row.avr }], CSV_OPTIONS)).toBe("input,x,avr\n'=1+1,-2,\n");
});

test('JSON carries each value with its unit, and the scale with its source', () => {
  const json = JSON.parse(JSON.stringify(measurementJson(measureVessels(eye), provenance)));
  expect(json).toMatchObject({ scale: { source: 'disc', micronsPerPixel: 15 }, provenance });
  expect(json.measurements[1]).toMatchObject({
    id: 'crve_px',
    unit: 'px',
    physical: { unit: 'µm', value: expect.closeTo(335, -1) },
  });
});

const pageOf = (input: MeasureInput): string =>
  reportPage({ result: measureVessels(input), source, provenance, picture: 'data:,' });

test("the page keeps the patient's text as text", () => {
  const page = pageOf(eye);
  expect(page).toContain('Żółć &lt;script&gt;');
  expect(page).not.toMatch(/<script|<img|undefined|NaN/);
});

describeWith(program('chromium', 'chromium'))('Chromium', () => {
  test('prints a report with warnings and notes on one page', () => {
    const [html, pdf] = ['page.html', 'page.pdf'].map((name) => path.join(folder, name));
    const quality = {
      isGradable: false,
      reasons: ['The picture is too dark.', 'The picture is too blurred.'],
    } as Quality;
    writeFileSync(html, pageOf({ ...eye, quality, measureAnyway: true, pixelSpacing: [0.04, 0.04] }));
    spawnSync('chromium', [
      '--headless',
      '--no-sandbox',
      `--user-data-dir=${folder}/profile`,
      `--print-to-pdf=${pdf}`,
      html,
    ]);
    expect(readFileSync(pdf, 'latin1').match(/\/Type \/Page\b/g)).toHaveLength(1);
  });
});
