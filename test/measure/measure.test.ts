import { deserialize, serialize } from 'node:v8';
import { buildVesselGraph } from '../../src/graph/vessel-graph.ts';
import { mapClasses } from '../../src/image/classes.ts';
import { emptyMask, valueAt, type Mask } from '../../src/image/image.ts';
import { compareMeasurements } from '../../src/measure/compare.ts';
import { knudtson } from '../../src/measure/equivalents.ts';
import { formatValue } from '../../src/measure/format.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import type { Quality } from '../../src/quality/quality.ts';
import { measurementRow } from '../../src/report/rows.ts';
import { ARTERY_WIDTHS, drawEye, pick, valuesOf } from './support/shapes.ts';

const fieldOf = (rows: number, right = rows) => ({
  left: new Int32Array(rows),
  right: new Int32Array(rows).fill(right),
});
const eye = { ...drawEye(), field: fieldOf(640) };
const plain = measureVessels(eye);

test('the result can pass between threads', () => {
  expect(deserialize(serialize(plain))).toEqual(plain);
});

test('CRAE shows the six vessels that it came from, with their widths', () => {
  const crae = pick(plain, 'crae_px');
  expect(
    knudtson(
      crae.evidence.lines.map(({ width }) => width!),
      'artery',
    ),
  ).toBe(crae.value);
  expect(crae.evidence.lines.map(({ label }) => parseFloat(label!) / 15)).toEqual(
    ARTERY_WIDTHS.map((width) => expect.closeTo(width, 0.5)),
  );
  expect(
    crae.evidence.lines.flatMap(({ points }) => points).every(({ x, y }) => valueAt(eye.masks.artery!, x, y)),
  ).toBe(true);
});

test('a vessel that is left out counts nowhere, and comes back with the same graphs', () => {
  const graphs = mapClasses(eye.masks, buildVesselGraph);
  const widest = pick(plain, 'crae_px').evidence.lines[0].points[3];
  const result = measureVessels({ ...eye, graphs, leftOut: [widest, { x: 1, y: 1 }] });
  expect(result.vessels.filter(({ isLeftOut }) => isLeftOut).map(({ width }) => Math.round(width!))).toEqual([11]);
  expect(pick(result, 'crae_px').value).toBeCloseTo(knudtson(ARTERY_WIDTHS.slice(1), 'artery'), 0);
  expect(pick(result, 'artery_length_px').value! / pick(plain, 'artery_length_px').value!).toBeCloseTo(5 / 6, 2);
  expect(measurementRow(measureVessels({ ...eye, graphs }))).toEqual(measurementRow(plain));
});

test('the figures follow a dragged disc, as if measured afresh', () => {
  const graphs = mapClasses(eye.masks, buildVesselGraph);
  const landmarks = { disc: { x: 300, y: 330, radius: 50 }, fovea: { x: 560, y: 340 } };
  measureVessels({ ...eye, graphs });
  const dragged = measurementRow(measureVessels({ ...eye, graphs, landmarks }));
  expect(dragged).toEqual(measurementRow(measureVessels({ ...eye, landmarks })));
  expect(dragged.um_per_px).toBe(18);
});

test('without a disc there is no calibre and no millimetre, only the reason', () => {
  const result = measureVessels({ ...eye, landmarks: { discReason: 'Out of view.' } });
  expect(pick(result, 'crae_px')).toMatchObject({ value: undefined, reason: 'Out of view.' });
  expect(formatValue(pick(result, 'artery_width_px'))).toMatch(/^8\.\d\d px$/);
  expect(Object.keys(measurementRow(result))).toEqual(Object.keys(measurementRow(plain)));
  expect(Object.values(result.guides).flat()).toEqual([]);
});

test('a scale taken from the disc does not measure the disc', () => {
  expect(formatValue(pick(plain, 'disc_diameter_px'))).toBe('120 px');
  expect(formatValue(pick(measureVessels({ ...eye, micronsPerPixel: 14 }), 'disc_diameter_px'))).toBe('1.68 mm');
});

test('a zone that is mostly out of view is not measured, and one partly so is flagged', () => {
  const [most, least] = [400, 300].map((right) =>
    pick(measureVessels({ ...eye, field: fieldOf(640, right) }), 'vein_density_zone_b_percent'),
  );
  expect(most.flag).toMatch(/^Only 6\d%/);
  expect(least).toMatchObject({ value: undefined, reason: expect.stringMatching(/^Only 4\d%/) });
});

test('density is the share of the region that is vessel', () => {
  const [area, density] = valuesOf(eye, 'artery_area_px2', 'artery_density_percent');
  expect(area).toBe(eye.masks.artery!.data.filter(Boolean).length);
  expect(density).toBeCloseTo((100 * area) / 640 ** 2, 9);
});

test('unequal pixel spacing gives the micrometres of the eye, not of its squeezed picture', () => {
  const large = drawEye(7, 2);
  const everyOtherRow = ({ width, height, data }: Mask): Mask => {
    const half = emptyMask({ width, height: height / 2 });
    for (let y = 0; y < half.height; y++) half.data.set(data.subarray(2 * y * width, (2 * y + 1) * width), y * width);
    return half;
  };
  const { x, y, radius } = large.landmarks.disc;
  const [squeezed, whole] = [
    {
      masks: mapClasses(large.masks, everyOtherRow),
      landmarks: { disc: { x, y: y / 2, radius: radius / Math.SQRT2 } },
      field: fieldOf(640, 1280),
      pixelSpacing: [0.016, 0.008] as [number, number],
    },
    { ...large, field: fieldOf(1280), micronsPerPixel: 8 },
  ].map((input) => measurementRow(measureVessels(input)));
  const errorOf = (id: string): number => Math.abs(Number(squeezed[id]) / Number(whole[id]) - 1);
  for (const id of ['crae_um', 'crve_um', 'vein_density_zone_b_percent', 'vein_tortuosity']) {
    expect(errorOf(id)).toBeLessThan(0.005);
  }
  // A squeezed tip is neither round nor square, so each free end is placed only to within half a width.
  expect(errorOf('artery_length_mm')).toBeLessThan(0.02);
});

test('a red-free photograph has vessel measures, and a reason for the rest', () => {
  const result = measureVessels({ ...eye, masks: { vessel: eye.masks.artery } });
  expect(pick(result, 'vessel_tortuosity').value).toBe(pick(plain, 'artery_tortuosity').value);
  expect(pick(result, 'avr').reason).toContain('cannot be told');
});

test('vessels of unknown class count towards all vessels, and no further', () => {
  const row = measurementRow(measureVessels({ ...eye, masks: { ...eye.masks, vessel: drawEye(20).masks.vein } }));
  expect(row.vessel_density_percent).toBeGreaterThan(Number(measurementRow(plain).vessel_density_percent));
  expect(row).not.toHaveProperty('vessel_tortuosity');
});

test('a picture that is not gradable gives no value unless asked, and then flags each', () => {
  const quality = { isGradable: false, reasons: ['The picture is too dark.'] } as Quality;
  const [withheld, forced] = [false, true].map((measureAnyway) => measureVessels({ ...eye, quality, measureAnyway }));
  expect(withheld.measurements.filter(({ value, physical }) => (value ?? physical?.value) !== undefined)).toEqual([]);
  expect(measurementRow(withheld).not_measured).toBe('Not gradable. The picture is too dark. [all]');
  expect(pick(forced, 'avr')).toMatchObject({
    value: pick(plain, 'avr').value,
    flag: expect.stringContaining('too dark'),
  });
});

test('two photographs are compared in micrometres, or in pixels with a caution', () => {
  const larger = drawEye(7, 1.5);
  const changeOf = (a: typeof plain, b: typeof plain, id: string) =>
    compareMeasurements(a, b).find(({ first }) => first.id === id)!;
  const crae = changeOf(plain, measureVessels(larger), 'crae_px');
  expect(crae).toMatchObject({ unit: 'µm', caution: undefined });
  expect(Math.abs(crae.change!)).toBeLessThan(1.5);
  expect(changeOf(plain, measureVessels({ ...larger, landmarks: {} }), 'artery_width_px')).toMatchObject({
    text: expect.stringMatching(/^\+4\.\d\d px$/),
    caution: expect.stringContaining('In pixels'),
  });
});
