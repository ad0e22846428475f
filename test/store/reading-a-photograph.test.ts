import * as fc from 'fast-check';
import { ownerOf, sortDropped } from '../../extension/src/store/dropped.ts';
import { scoreAgainst, setScale } from '../../extension/src/store/measuring.ts';
import { stepThrough, toggleRepair } from '../../extension/src/store/reviewing.ts';
import { prepareComparison, segment } from '../../extension/src/store/segmenting.ts';
import { defaultDisplay, type Tool } from '../../extension/src/store/view.ts';
import { labelsFromMasks } from '../../src/evaluation/labels.ts';
import type { VesselClass } from '../../src/image/classes.ts';
import type { RgbImage } from '../../src/image/image.ts';
import type { Landmarks } from '../../src/inference/landmarks.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { compareMeasurements } from '../../src/measure/compare.ts';
import { parseScale } from '../../src/measure/scale.ts';
import { landmarksOf, masksOfReading, newReading } from '../../src/reading/reading.ts';
import { darken } from '../measure/support/degrade.ts';
import { Desk, fileOf, networkOutput, newBrowserProfile } from '../support/desk.ts';
import { photographOf, PLACES } from '../support/photographs.ts';
import { dicomOf, sharpOf } from '../support/variants.ts';

beforeEach(newBrowserProfile);

function hide({ store }: Desk, name: VesselClass): void {
  const { classes } = store.view.display;
  store.setDisplay({ classes: { ...classes, [name]: { ...classes[name], isVisible: false } } });
}

test('a typed scale has a point or a comma, and anything else leaves it as it was', async () => {
  const desk = await new Desk().segment();
  const after = (text: string) => (
    setScale(desk.store, desk.id, text),
    [desk.reading.micronsPerPixel, desk.state.message?.isError]
  );
  expect(after('6,5')).toEqual([6.5, undefined]);
  for (const text of ['abc', '6,5,1', '0x10', '650', '-3']) expect(after(text)).toEqual([6.5, true]);
  expect(after(' 7.25 ')).toEqual([7.25, undefined]);
  expect(after('')).toEqual([undefined, undefined]);
  const readsBack = (scale: number) => expect(parseScale(String(scale).replace('.', ','))).toBe(scale);
  await fc.assert(fc.property(fc.double({ min: 0.5, max: 100, noNaN: true }), readsBack), { seed: 15 });
});

test('a dark photograph gets no side, and side by side each of its values keeps its flag', async () => {
  const dark = darken((await photographOf('pair-right.dcm')).image, 0.13);
  const desk = await new Desk().segment(fileOf('dark.dcm', dicomOf(dark)));
  desk.store.change(desk.id, { ...desk.reading, measureAnyway: true });
  const values = await desk.values();
  expect(values.side.inferred).toBeUndefined();
  expect(await (await desk.export('report')).text()).not.toContain('(inferred)');

  const rows = compareMeasurements(await (await new Desk().segment()).values(), values);
  const notes = rows
    .filter(({ values }) => values[1] !== undefined)
    .map(({ notes }) => notes.map((note) => /^Not gradable/.test(note ?? '')).join());
  expect(new Set(notes)).toEqual(new Set(['false,true']));
});

test('landmarks cannot be dragged to where no eye has them', async () => {
  const desk = await new Desk().segment();
  const { disc, fovea } = landmarksOf(desk.reading) as Required<Landmarks>;
  const beside = (radii: number) => ({ x: disc.x + radii * disc.radius, y: disc.y });
  await desk.use('landmarks', fovea, beside(1.3));
  expect(desk.state.message?.text).toContain('3 to 8.5 disc radii');
  await desk.use('landmarks', beside(1), beside(0.05));
  expect(desk.state.message?.text).toBe('No disc has that size.');
  expect(landmarksOf(desk.reading)).toMatchObject({ disc: { radius: expect.closeTo(disc.radius) }, fovea });
  // A click that just misses the rim is meant for the rim.
  await desk.use('landmarks', beside(1.3));
  expect(landmarksOf(desk.reading)).toMatchObject({
    disc: { x: disc.x, radius: expect.closeTo(1.3 * disc.radius) },
    fovea,
  });
});

test.each<Tool>(['remove', 'swap', 'swapDownstream', 'eraser', 'leaveOut'])(
  '%s leaves a hidden vein alone',
  async (tool) => {
    const desk = await new Desk().segment();
    const { reading } = desk;
    desk.store.setView({ brush: { name: 'vein', radius: 4 } });
    hide(desk, 'vein');
    await desk.use(tool, PLACES.upperVein);
    expect(desk.reading).toBe(reading);
    desk.store.setDisplay(defaultDisplay());
    await desk.use(tool, PLACES.upperVein);
    expect(desk.reading).not.toBe(reading);
  },
);

test('only visible fragments are stepped through, and their count never goes stale', async () => {
  const desk = await new Desk().segment();
  const {
    store,
    id,
    state: { analysis },
  } = desk;
  toggleRepair(store, id);
  await analysis!.ready();
  hide(desk, 'artery');
  stepThrough(store, id, analysis!, 'fragment', 1);
  const veins = analysis!.connectivity!.classes.vein!.metrics.components;
  expect(store.view.pointing.caption).toMatch(`1 of ${veins - 1}: vein fragment`);
  toggleRepair(store, id);
  expect(store.view.pointing).toMatchObject({ highlight: undefined, caption: undefined });
});

test('a message stays with its own photograph, and a second Segment during the first is one run', async () => {
  const desk = await new Desk().open();
  const { store, id } = desk;
  const running = Promise.all([segment(store, id), segment(store, id)]);
  await desk.open(fileOf('pair-right.dcm'));
  await running;
  expect([store.get(id).message, desk.state.message]).toEqual([{ text: 'Segmented.' }, undefined]);
  expect(store.get(id).work!.history.past).toEqual([]);
});

test('a mask that is dropped during a run is scored after it, with the pieces that Compare shows', async () => {
  const desk = await new Desk().open();
  const { store, id } = desk;
  const { start } = await networkOutput(desk.state.photograph!.image);
  const { artery, vein } = masksOfReading(
    newReading({ source: desk.state.photograph!, provenance: provenanceOf('tffm'), ...start }),
  );
  const vessel = { ...vein!, data: vein!.data.map((value, i) => (i % 50 < 3 ? value : 0)) };
  await Promise.all([
    prepareComparison(store, id),
    scoreAgainst(store, id, 'truth.png', async () => ({ artery, vein, vessel })),
  ]);
  const [withTffm] = desk.state.compared!;
  await withTffm.ready();
  expect(desk.state.scores!.values[0].vein!.components).toBe(withTffm.connectivity!.classes.vein!.metrics.components);
});

test('dropped files are told apart: a very dark photograph is no mask, and a mask finds its photograph', async () => {
  const { image } = await photographOf('pair-left.dcm');
  const dark = darken(image, 0.04);
  dark.data.fill(255, 0, 30);
  const png = async (name: string, pixels: RgbImage) => fileOf(name, await sharpOf(pixels).png().toBuffer());
  const labels = labelsFromMasks({
    vessel: { ...image, data: new Uint8Array(image.data.length / 3).fill(1, 5000, 9000) },
  });
  const files = [
    await png('dark.png', dark),
    await png('eye.png', image),
    await png('eye_mask.png', labels),
    fileOf('refuse-ct.dcm'),
  ];
  const { photographs, masks, refused } = await sortDropped(new Desk().store, files);
  expect([photographs, masks, refused].map((list) => list.map(({ name }) => name))).toEqual([
    ['dark.png', 'eye.png'],
    ['eye_mask.png'],
    ['refuse-ct.dcm'],
  ]);
  expect(ownerOf(masks[0], photographs)?.name).toBe('eye.png');
});
