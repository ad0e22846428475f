import * as fc from 'fast-check';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { readSr } from '../../src/dicom/read-sr.ts';
import { readReading, writeReadingSeg } from '../../src/dicom/reading.ts';
import { removeFragment } from '../../src/edit/corrections.ts';
import { swapVessel } from '../../src/edit/swap.ts';
import { buildVesselGraph } from '../../src/graph/vessel-graph.ts';
import { mapClasses, unionOf, type VesselClass, type VesselMasks } from '../../src/image/classes.ts';
import type { Edit } from '../../src/image/edit.ts';
import { pointOf, type Point } from '../../src/image/image.ts';
import type { Photograph } from '../../src/image/photograph.ts';
import { clearing, setting } from '../../src/image/pixel-changes.ts';
import { strokePixels } from '../../src/image/stroke.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { correct } from '../../src/reading/correction.ts';
import { writeDocument } from '../../src/reading/document.ts';
import { landmarksOf, masksOfReading, newReading, type Reading } from '../../src/reading/reading.ts';
import { networkOutput } from '../support/desk.ts';
import { sha256 } from '../support/highdicom.ts';
import { bytesOf, photographOf, PLACES } from '../support/photographs.ts';

let photograph: Photograph;
let segmented: Reading;

beforeAll(async () => {
  photograph = await photographOf('pair-left.dcm');
  const { start } = await networkOutput(photograph.image);
  segmented = newReading({ source: photograph, provenance: provenanceOf('tffm', 'native'), ...start });
});

type Step = (reading: Reading) => Reading;

const graphsOf = (masks: VesselMasks) => mapClasses(masks, (mask) => buildVesselGraph(mask));
const checksums = (reading: Reading) => Object.values(masksOfReading(reading)).map(({ data }) => sha256(data));
const by =
  (draws: boolean, edit: (masks: VesselMasks, reading: Reading) => Edit | undefined): Step =>
  (reading) => {
    const masks = masksOfReading(reading);
    const made = edit(masks, reading);
    return made ? correct(reading, masks, { edit: made, draws }) : reading;
  };
const remove = (at: Point) => by(false, (masks) => removeFragment(masks, graphsOf(masks), at, 12));
const swap = (at: Point) => by(false, (masks) => swapVessel(masks, graphsOf(masks), at, 12));
const stroke = (name: VesselClass, draws: boolean, line: Point[]) =>
  by(draws, (_, { field }) => ({ [name]: (draws ? setting : clearing)(strokePixels(line, [9, 9], field)) }));
const toggle: Step = (reading) => ({ ...reading, isRepairOn: !reading.isRepairOn });
const reject =
  (index: number): Step =>
  (reading) => ({ ...reading, rejected: [...new Set([...reading.rejected, index])] });

const point = fc.record(
  { x: fc.integer({ min: 60, max: 580 }), y: fc.integer({ min: 60, max: 580 }) },
  { noNullPrototype: true },
);
const correction = fc.oneof(
  point.map(remove),
  point.map(swap),
  fc
    .tuple(fc.constantFrom('artery', 'vein'), fc.boolean(), point, point)
    .map(([name, draws, ...line]) => stroke(name, draws, line)),
);
const repairChange = fc.oneof(fc.constant(toggle), fc.nat(60).map(reject));
const choice = fc.oneof(
  point.map((at): Step => (reading) => ({ ...reading, leftOut: [...reading.leftOut, at] })),
  point.map((fovea): Step => (reading) => ({ ...reading, landmarks: { ...landmarksOf(reading), fovea } })),
  fc
    .double({ min: 1, max: 50, noNaN: true })
    .map((micronsPerPixel): Step => (reading) => ({ ...reading, micronsPerPixel })),
  fc.boolean().map((measureAnyway): Step => (reading) => ({ ...reading, measureAnyway })),
);
const after = (steps: Step[], start = segmented): Reading => steps.reduce((reading, step) => step(reading), start);
const reopened = async (bytes: Uint8Array) => (await readReading(bytes, photograph, segmented.field))!;

test('a reading that is saved and opened again is the same reading, whatever was done to it', async () => {
  const saved = { by: 'Ana^Zoë', at: Date.UTC(2027, 0, 5, 12, 30, 1, 234) };
  const anySteps = fc.array(fc.oneof(correction, repairChange, choice), { maxLength: 8 });
  const holds = async (steps: Step[]) => {
    const reading = { ...after(steps), saved };
    const { bytes, SOPInstanceUID } = writeReadingSeg(reading);
    expect(await reopened(bytes)).toEqual({ ...reading, saved: { ...saved, SOPInstanceUID } });
  };
  await fc.assert(fc.property(anySteps, holds), { seed: 15, numRuns: 25 });
});

test('no change to the repairs alters the class of a pixel that the reader corrected, or brings back one that was erased', async () => {
  const anyCase = [
    fc.array(repairChange, { maxLength: 2 }),
    correction,
    fc.array(repairChange, { minLength: 1, maxLength: 4 }),
  ] as const;
  const holds = (before: Step[], step: Step, later: Step[]) => {
    const corrected = after([...before, step]);
    const [then, now] = [corrected, after(later, corrected)].map(masksOfReading);
    const classesAt = (masks: VesselMasks, pixel: number) => masks.artery!.data[pixel] + 2 * masks.vein!.data[pixel];
    for (const { edit, draws } of corrected.corrections) {
      const changed = [...edit.vein!.set, ...edit.vein!.cleared].filter(
        (pixel) => classesAt(now, pixel) !== classesAt(then, pixel),
      );
      // A bridge that was only swapped may still go.
      expect(changed.filter((pixel) => draws || classesAt(now, pixel) !== 0)).toEqual([]);
    }
  };
  await fc.assert(fc.property(...anyCase, holds), { seed: 15, numRuns: 60 });
});

test.each<[string, (at: Point) => Step]>([
  ['removed', remove],
  ['erased', (at) => stroke('vein', false, [at, at])],
])('a vein that was %s with repair off does not return as an artery', (_, step) => {
  const plain = masksOfReading(toggle(segmented));
  const at = { x: 345, y: 500 };
  const piece = removeFragment(plain, graphsOf(plain), at, 12)!.vein!.cleared;
  const place = pointOf(piece[piece.length >> 1], photograph.image.width);
  const arteriesIn = (reading: Reading, pixels: Uint32Array) =>
    pixels.filter((pixel) => masksOfReading(reading).artery!.data[pixel] > plain.artery!.data[pixel]).length;
  const corrected = after([toggle, step(place), toggle]);
  const touched = corrected.corrections[0].edit.vein!.cleared.slice(0, 60);
  expect([arteriesIn(segmented, touched) > 0, arteriesIn(corrected, touched)]).toEqual([true, 0]);
});

test('a bridge to a piece that was removed with repair off does not come back as a stub', () => {
  const index = segmented.proposal!.repairs.findIndex(({ kind }) => kind === 'bridge');
  const [tip] = segmented.proposal!.repairs[index].line;
  expect(after([toggle, remove(tip), toggle]).rejected).toContain(index);
});

test('a bridge goes when it is rejected, also after its vessel was swapped', () => {
  const swapped = swap({ x: 320, y: 46 })(segmented);
  const touched = new Set(swapped.corrections[0].edit.artery!.set).union(
    new Set(swapped.corrections[0].edit.vein!.set),
  );
  const plain = unionOf(masksOfReading(toggle(segmented))).data;
  const bridges = segmented.proposal!.repairs.map(({ kind, edit, vesselClass }) =>
    kind === 'bridge' ? [...edit[vesselClass]!.set].filter((pixel) => touched.has(pixel) && !plain[pixel]) : [],
  );
  const index = bridges.findIndex((pixels) => pixels.length > 0);
  const left = unionOf(masksOfReading(reject(index)(swapped))).data;
  expect(bridges[index].filter((pixel) => left[pixel])).toEqual([]);
});

test('the reading inside a SEG names neither the patient nor the reader', () => {
  const document = writeDocument({ ...segmented, saved: { by: 'Ana' } });
  const { PatientName, PatientID, SOPInstanceUID } = photograph.header;
  for (const text of [PatientName, PatientID, SOPInstanceUID, 'Ana']) expect(document).not.toContain(text);
});

test('a SEG whose pixels another program changed opens with those pixels', async () => {
  const other = remove(PLACES.upperVein)(segmented);
  const opened = await reopened(writeReadingSeg(segmented, masksOfReading(other)).bytes);
  expect([checksums(opened), opened.proposal]).toEqual([checksums(other), undefined]);
});

test('a SEG whose reading is damaged still opens with its masks', async () => {
  const { bytes } = writeReadingSeg(segmented);
  const start = Buffer.from(bytes).indexOf('TFFM-VESSELS READING') + 40;
  const holds = async (offset: number, value: number) => {
    expect(checksums(await reopened(bytes.with(start + offset, value)))).toEqual(checksums(segmented));
  };
  await fc.assert(fc.property(fc.nat(5000), fc.nat(255), holds), { seed: 15, numRuns: 20 });
});

test('a SEG and a report of release 0.3.0 open as a reading, with the choices that the report holds', async () => {
  const [bytes, { choices }] = [bytesOf('../stored/pair-left-0.3.0.seg.dcm'), readSr(bytesOf('../stored/sr-1.dcm'))];
  const { masks } = (await readSeg(bytes, photograph))!;
  const opened = (await readReading(bytes, photograph, segmented.field, choices))!;
  expect(checksums(opened)).toEqual(Object.values(masks).map(({ data }) => sha256(data)));
  expect(opened).toMatchObject(choices!);
  expect(await reopened(writeReadingSeg(opened).bytes)).toEqual({ ...opened, saved: expect.anything() });
});
