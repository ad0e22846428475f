import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { once } from 'node:events';
import { setScale } from '../../extension/src/store/measuring.ts';
import { storeReading } from '../../extension/src/store/saving.ts';
import { hasUnsavedWork, reportOn, unseenSegs } from '../../extension/src/store/state.ts';
import type { DicomFile } from '../../src/dicom/write.ts';
import { isoDate } from '../../src/image/photograph.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { PRODUCT } from '../../src/product.ts';
import { quantitiesOf } from '../../src/report/rows.ts';
import { defocus } from '../measure/support/degrade.ts';
import { Desk, fileOf, newBrowserProfile } from '../support/desk.ts';
import { photographOf, PLACES } from '../support/photographs.ts';
import { dicomOf } from '../support/variants.ts';

beforeEach(newBrowserProfile);

const rowOf = async (desk: Desk) =>
  parse<Record<string, string>>(await (await desk.export('csv')).text(), { columns: true })[0];

describe('with files', () => {
  test('a blurred photograph is still not gradable when its zip is opened again, and in every export', async () => {
    const blurred = await defocus((await photographOf('pair-left.dcm')).image, 6);
    const file = fileOf('blurred.dcm', dicomOf(blurred));
    const desk = await new Desk().segment(file);
    await desk.use('landmarks', { x: 350, y: 330 });
    expect(desk.reading.landmarks?.fovea).toEqual({ x: 350, y: 330 });
    const zip = await desk.export('sr');

    newBrowserProfile();
    const again = await new Desk().open(file);
    await again.drop(zip);
    expect(await again.value('avr')).toBeUndefined();
    expect(await rowOf(again)).toMatchObject({
      gradable: 'false',
      avr: '',
      warnings: expect.stringContaining('moved the disc or the fovea'),
    });
    expect(await (await again.export('report')).text()).toContain('not gradable');
  });

  test('a SEG of release 0.3.0 is measured only once the photograph has been judged', async () => {
    const desk = await new Desk().open();
    const verdicts = new Set();
    desk.store.subscribe(
      () => desk.state.analysis?.measured && verdicts.add(desk.state.analysis.measured.values.quality?.isGradable),
    );
    await desk.drop(fileOf('../stored/pair-left-0.3.0.seg.dcm'), fileOf('../stored/pair-left-0.3.0.sr.dcm'));
    await desk.values();
    expect([[...verdicts], hasUnsavedWork(desk.state)]).toEqual([[true], false]);
    const { values } = reportOn(desk.state, desk.reading.saved?.SOPInstanceUID)!;
    const now = new Map(quantitiesOf(await desk.values()).map(({ id, value }) => [id, value]));
    expect(values.length).toBeGreaterThan(250);
    for (const { id, value } of values) expect([id, now.get(id)]).toEqual([id, expect.closeTo(value!, 1)]);
  });

  test('a SEG alone keeps the scale, the disc and a vessel left out, through a second export too', async () => {
    let desk = await new Desk().segment();
    setScale(desk.store, desk.id, '6,5');
    await desk.use('landmarks', PLACES.disc, { x: 120, y: 280 });
    await desk.use('leaveOut', PLACES.lowerTrunk);
    const row = await rowOf(desk);
    expect(row).toMatchObject({
      um_per_px: '6.5',
      disc_x: '120',
      warnings: expect.stringContaining('left out by the reader: 1'),
    });
    for (let round = 0; round < 2; round++) {
      const seg = await desk.export('seg');
      newBrowserProfile();
      desk = await new Desk().open();
      await desk.drop(seg);
      await desk.open();
      expect(await rowOf(desk)).toEqual(row);
    }
  });

  test('each of two zips opens with its own values, and has inner names of its own', async () => {
    const desk = await new Desk().segment();
    const [before, first] = [await desk.value('crae_um'), await desk.export('sr')];
    setScale(desk.store, desk.id, 9);
    const [after, second] = [await desk.value('crae_um'), await desk.export('sr')];
    await desk.drop(first);
    expect(await desk.value('crae_um')).toBe(before);
    await desk.drop(second);
    expect(await desk.value('crae_um')).toBe(after);
    const stem = first.name.replace('.zip', '');
    expect(Object.keys(unzipSync(await first.bytes()))).toEqual([`${stem}.seg.dcm`, `${stem}.sr.dcm`]);
  });

  test('CSV and JSON say whose photograph it is and how the reading was made', async () => {
    const desk = await new Desk().segment();
    await desk.use('remove', PLACES.upperVein);
    const { PatientID, PatientName, StudyDate } = desk.reading.source.header;
    const identity = {
      file: 'pair-left.dcm',
      patient_id: PatientID,
      patient_name: PatientName,
      study_date: isoDate(StudyDate),
      laterality: 'L',
    };
    const { version } = provenanceOf('tffm');
    const software = `${PRODUCT.name} ${PRODUCT.version}`;
    expect(await rowOf(desk)).toMatchObject({ ...identity, software, model_version: version, edited: 'true' });
    expect(JSON.parse(await (await desk.export('json')).text())).toMatchObject({
      ...identity,
      software,
      provenance: { version, isEdited: true },
    });
  });
});

describe('with an archive', () => {
  let archive: Map<string, DicomFile>;
  beforeEach(() => void (archive = new Map()));

  const store = async (desk: Desk) => {
    await storeReading(desk.store, desk.id);
    return desk.state.message?.text;
  };
  const colleague = async () => {
    newBrowserProfile();
    return new Desk(archive).open();
  };

  async function afterBothStored(): Promise<[Desk, Desk]> {
    const ana = await new Desk(archive).segment();
    await store(ana);
    const ben = await colleague();
    ben.store.setView({ reader: 'Ben' });
    await ben.use('remove', PLACES.upperVein);
    await store(ben);
    return [ana, ben];
  }

  test("a reader who opens the study again sees the colleague's newer reading", async () => {
    const [ana, ben] = await afterBothStored();
    await ana.leave();
    await ana.open();
    expect([ana.masks, ana.reading.saved?.by]).toEqual([ben.masks, 'Ben']);
    expect([await store(ana), archive.size]).toEqual(['Nothing has changed since this reading was stored.', 4]);
  });

  test('a reader with corrections of her own keeps them, and is asked before they supersede it', async () => {
    const [ana] = await afterBothStored();
    await ana.use('brush', ...PLACES.fovea);
    const { masks } = ana;
    ana.agrees = false;
    expect([await store(ana), archive.size]).toEqual(['Not stored.', 4]);
    expect(ana.questions).toEqual([expect.stringMatching(/not seen: .*Ben.*corrected/)]);
    await ana.leave();
    await ana.open();
    expect([ana.masks, unseenSegs(ana.state).length]).toEqual([masks, 1]);
    ana.agrees = true;
    expect(await store(ana)).toBe('Stored in the archive.');
    expect((await colleague()).masks).toEqual(masks);
  });

  test('a store goes through though the reader leaves at once', async () => {
    const desk = await new Desk(archive).segment();
    await Promise.all([store(desk), desk.leave()]);
    expect([archive.size, desk.state.photograph]).toEqual([2, undefined]);
  });

  test('a download does not count as stored', async () => {
    await store(await new Desk(archive).segment());
    const desk = await colleague();
    await desk.use('leaveOut', PLACES.lowerTrunk);
    await desk.export('sr');
    expect(hasUnsavedWork(desk.state)).toBe(true);
    expect([await store(desk), hasUnsavedWork(desk.state)]).toEqual(['Stored in the archive.', false]);
    expect((await colleague()).reading.leftOut).toHaveLength(1);
  });

  test('a store that hangs has no old message beside it, and can be cancelled', async () => {
    const desk = await new Desk(archive).segment();
    await store(desk);
    await desk.use('remove', PLACES.upperVein);
    const hanging = Promise.withResolvers<undefined>();
    desk.beforeStore = async (signal) => {
      hanging.resolve(undefined);
      await once(signal, 'abort');
      throw signal.reason;
    };
    const storing = store(desk);
    await hanging.promise;
    expect(desk.state).toMatchObject({ activity: 'Storing', message: undefined });
    desk.store.cancel(desk.id);
    expect([await storing, hasUnsavedWork(desk.state)]).toEqual(['Cancelled.', true]);
  });
});
