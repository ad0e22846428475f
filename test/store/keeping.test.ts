// No path through the viewer loses a reader's work.
import * as fc from 'fast-check';
import { createStore, values } from 'idb-keyval';
import { stepInHistory } from '../../extension/src/store/correcting.ts';
import { stepThrough, toggleRejected, toggleRepair } from '../../extension/src/store/reviewing.ts';
import { clearBrowserCopies } from '../../extension/src/store/saving.ts';
import { segment } from '../../extension/src/store/segmenting.ts';
import { hasUnsavedWork } from '../../extension/src/store/state.ts';
import type { Tool } from '../../extension/src/store/view.ts';
import { writeDocument } from '../../src/reading/document.ts';
import { mapHistory, redone, undone } from '../../src/reading/history.ts';
import { masksOfReading } from '../../src/reading/reading.ts';
import { Desk, fileOf, newBrowserProfile } from '../support/desk.ts';
import { sha256 } from '../support/highdicom.ts';
import { photographOf, PLACES } from '../support/photographs.ts';
import { dicomOf } from '../support/variants.ts';

beforeEach(newBrowserProfile);

const undo = (desk: Desk) => stepInHistory(desk.store, desk.id, undone);
const redo = (desk: Desk) => stepInHistory(desk.store, desk.id, redone);
const paint = (desk: Desk) => desk.use('brush', ...PLACES.fovea);

async function reload(desk: Desk): Promise<Desk> {
  await desk.store.copies.settled();
  return new Desk().open();
}

async function visitStudyList(desk: Desk): Promise<Desk> {
  await desk.leave();
  return desk.open();
}

async function visitFourOthers(desk: Desk): Promise<Desk> {
  await desk.store.copies.settled();
  for (const name of ['pair-right', 'clean-small', 'implicit', 'planar']) await desk.open(fileOf(`${name}.dcm`));
  expect(desk.store.all[0].photograph).toBeUndefined();
  return desk.open();
}

describe.each([reload, visitStudyList, visitFourOthers])('after %p', (away) => {
  test('a plain segmentation is still there', async () => {
    const desk = await new Desk().segment();
    const { masks } = desk;
    expect((await away(desk)).masks).toEqual(masks);
  });

  test('Undo brings back the corrections that Segment again set aside', async () => {
    let desk = await new Desk().segment();
    await paint(desk);
    const corrected = desk.masks;
    await segment(desk.store, desk.id);
    expect(desk.questions).toHaveLength(1);
    expect(desk.masks).not.toEqual(corrected);
    desk = await away(desk);
    undo(desk);
    expect(desk.masks).toEqual(corrected);
  });

  test('repairs stay rejected, though repair is off', async () => {
    let desk = await new Desk().segment();
    stepThrough(desk.store, desk.id, desk.state.analysis!, 'repair', 1);
    toggleRejected(desk.store, desk.id);
    const { masks } = desk;
    toggleRepair(desk.store, desk.id);
    desk = await away(desk);
    expect(hasUnsavedWork(desk.state)).toBe(true);
    toggleRepair(desk.store, desk.id);
    expect(desk.masks).toEqual(masks);
  });
});

test("whatever the reader does, the masks on screen are the reading's, and a reload changes nothing", async () => {
  const point = fc.record({ x: fc.integer({ min: 60, max: 580 }), y: fc.integer({ min: 60, max: 580 }) });
  const tool = fc.constantFrom<Tool>('brush', 'eraser', 'swap', 'remove', 'landmarks');
  const action = fc.oneof(
    fc.tuple(tool, fc.array(point, { minLength: 1, maxLength: 3 })).map(
      ([name, points]) =>
        (desk: Desk) =>
          desk.use(name, ...points),
    ),
    fc.constantFrom(undo, redo, (desk: Desk) => toggleRepair(desk.store, desk.id)),
  );
  const holds = async (actions: ((desk: Desk) => unknown)[]) => {
    newBrowserProfile();
    const desk = await new Desk().segment();
    for (const act of actions) {
      await act(desk);
      expect(desk.masks).toEqual(Object.values(masksOfReading(desk.reading)).map(({ data }) => sha256(data)));
    }
    const again = await reload(desk);
    const steps = ({ state }: Desk) =>
      mapHistory(state.work!.history, (reading) => sha256(Buffer.from(writeDocument(reading))));
    expect([steps(again), again.masks]).toEqual([steps(desk), desk.masks]);
  };
  await fc.assert(fc.property(fc.array(action, { minLength: 3, maxLength: 10 }), holds), { seed: 15, numRuns: 6 });
});

test("another photograph under the same UIDs does not get this one's reading", async () => {
  const [left, right] = await Promise.all(['pair-left.dcm', 'pair-right.dcm'].map((name) => photographOf(name)));
  const { StudyInstanceUID, SOPInstanceUID } = left.header;
  await (await new Desk().segment()).leave();
  const twin = fileOf('twin.dcm', dicomOf(right.image, { StudyInstanceUID, SOPInstanceUID }));
  expect((await new Desk().open(twin)).state.work).toBeUndefined();
});

test('a stroke is one step', async () => {
  const desk = await new Desk().segment();
  const { masks } = desk;
  await paint(desk);
  undo(desk);
  expect([desk.masks, desk.state.work!.history.past]).toEqual([masks, []]);
});

test('export, edit, export, undo: what is shown is not saved, and it is what opens next time', async () => {
  const desk = await new Desk().segment();
  await desk.export('seg');
  const first = desk.masks;
  await paint(desk);
  await desk.export('seg');
  expect(hasUnsavedWork(desk.state)).toBe(false);
  undo(desk);
  expect(hasUnsavedWork(desk.state)).toBe(true);
  expect((await visitStudyList(desk)).masks).toEqual(first);
  redo(desk);
  expect(hasUnsavedWork((await reload(desk)).state)).toBe(false);
});

test("two tabs on one photograph lose neither's corrections", async () => {
  const first = await new Desk().segment();
  const second = await reload(first);
  await paint(first);
  await first.store.copies.settled();
  await second.use('remove', PLACES.upperVein);
  const own = second.masks;
  await second.store.copies.settled();
  expect(second.state.message?.text).toContain('Another tab');
  const third = await reload(second);
  expect(third.masks).toEqual(own);
  undo(third);
  expect(third.masks).toEqual(first.masks);
});

test("the browser's copy holds nothing of the photograph, and the reader can clear it", async () => {
  const desk = await new Desk().segment();
  await paint(desk);
  await desk.store.copies.settled();
  const copy = JSON.stringify(await values(createStore('retinal-vessels', 'readings')));
  expect(copy).toContain('corrections');
  expect(copy).not.toMatch(/"(header|image|data|logits|Patient\w+)"/);
  expect(desk.store.atRisk).toEqual([]);

  await clearBrowserCopies(desk.store, desk.id);
  expect(desk.store.atRisk).toHaveLength(1);
  expect((await reload(desk)).state.work).toBeUndefined();
});

test('a browser that cannot keep the work says so, and the tab keeps it', async () => {
  indexedDB.open = () => {
    throw new DOMException('The disk is full.', 'QuotaExceededError');
  };
  const desk = await new Desk().segment();
  await paint(desk);
  const { masks } = desk;
  await visitStudyList(desk);
  expect([desk.masks, desk.store.atRisk.length]).toEqual([masks, 1]);
  expect(desk.state.copyFailure).toContain('The disk is full.');
});
