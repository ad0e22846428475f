import type { Browser } from 'playwright-core';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import { emptyMask } from '../../src/image/image.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { bytesOf, photographOf, PLACES } from '../support/photographs.ts';
import { describeWith } from '../support/programs.ts';
import { startArchive, type Vendor } from '../support/vendor-archives.ts';
import { CHROMIUM, customise, launchChromium, serveViewer, Viewer, type RunningViewer } from '../support/viewer.ts';

const FILE = 'pair-left.dcm';

describeWith(CHROMIUM)('archives other than Orthanc', () => {
  let browser: Browser;
  let archive: Awaited<ReturnType<typeof startArchive>>;
  let server: RunningViewer;
  let viewer: Viewer;
  let study: string;

  async function start(vendor: Vendor, otherStudies = 0): Promise<void> {
    archive = await startArchive(vendor);
    for (let i = 0; i < otherStudies; i++)
      archive.instances.push({ fields: { StudyInstanceUID: `2.25.${i + 1}`, PatientName: `Other^${i}` } });
    archive.add(bytesOf(FILE));
    server = await serveViewer('--pacs', archive.url.replace('//', '//reader:secret@'));
  }
  async function open(route: string, settings = {}): Promise<void> {
    viewer = await Viewer.open(browser, server.url + route, (page) => customise(page, settings));
  }
  const shows = (text: string | RegExp) => viewer.page.getByText(text).first().waitFor();
  const modalities = () => archive.instances.flatMap(({ fields }) => fields.Modality ?? []);
  async function store(): Promise<string> {
    await viewer.button('Store in the archive').click();
    await viewer.settle();
    return (await viewer.panel.getByRole('alert').allTextContents()).join();
  }

  beforeAll(async () => {
    browser = await launchChromium();
    study = `retinal-vessels?StudyInstanceUIDs=${(await photographOf(FILE)).header.StudyInstanceUID}`;
  });
  afterEach(async () => {
    await viewer?.page.close();
    server?.process.kill();
    archive?.stop();
  });
  afterAll(() => browser?.close());

  test.each<Vendor>(['Azure', 'AWS', 'dcm4chee'])(
    '%s lists all its studies, finds a patient, and takes a store again whose answer was lost',
    async (vendor) => {
      await start(vendor, 250);
      await open('');
      await shows(/\b251\b/);
      await viewer.screenshot(`study-list-${vendor}`);
      await viewer.page.goto(`${server.url}?patientName=Fictional`);
      await shows('1-1 of 1');

      await viewer.page.goto(server.url + study);
      await viewer.settle();
      await viewer.segment();
      archive.mishap = (request, response, next) => {
        if (request.method === 'POST') response.json = () => response.destroy();
        next();
      };
      expect(await store()).toContain('cut off');
      archive.mishap = undefined;
      expect(await store()).toBe('');
      expect(modalities()).toEqual(['OP', 'SEG', 'SR']);
      await viewer.page.reload();
      await shows(/^Saved result · /);
      expect(viewer.errors).toEqual([]);
    },
  );

  test('a list that is cut off says so', async () => {
    await start('Azure', 2100);
    await open('');
    await shows('It shows 2000 studies');
  });

  test('a study that is not there, or silent, or behind a sign-in page, says why and opens once that is over', async () => {
    await start('AWS');
    const on = (route: RegExp, answer: NonNullable<typeof archive.mishap>): void => {
      archive.mishap = (request, response, next) =>
        route.test(request.path) ? answer(request, response, next) : next();
    };
    on(/metadata/, (_, response) => response.sendStatus(404));
    await open(study, { archiveTimeout: 2 });
    expect(await viewer.panel.getByRole('alert').textContent()).toMatch(/study was not read.*status 404/);
    await viewer.screenshot('study-not-read');

    on(/instances/, (_, response) => response.type('application/dicom').write('DICM'));
    await viewer.page.reload();
    await shows('sent nothing for 2 s');
    on(/instances/, (_, response) => response.send('<h1>Sign in</h1>'));
    await viewer.page.reload();
    await shows('a web page');
    archive.mishap = undefined;
    await viewer.page.reload();
    await viewer.settle();
    expect(await viewer.panel.getByRole('alert').count()).toBe(0);
  });

  test("a 401 starts OHIF's sign-in, but not while that would lose corrections", async () => {
    await start('Azure');
    await open(study);
    await viewer.settle();
    await viewer.page.evaluate(`window.signIns = 0;
      services.userAuthenticationService.setServiceImplementation({ handleUnauthenticated: () => signIns++ })`);
    await viewer.segment();
    await viewer.page.evaluate(`window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException('The disk is full.', 'QuotaExceededError'); }; 0`);
    await viewer.key('b');
    await viewer.press(...PLACES.fovea);
    await shows('could not keep your work');
    archive.mishap = (_, response) => response.sendStatus(401);
    expect(await store()).toContain('export your corrections first');
    expect(await viewer.page.evaluate('signIns')).toBe(0);
    await viewer.page.evaluate('IDBObjectStore.prototype.put = put; 0');
    await viewer.press(PLACES.upperVein);
    expect(await store()).toContain('sign-in');
    expect(await viewer.page.evaluate('signIns')).toBe(1);
  });

  test('a saved reading or a store that hangs shows as waiting, ends in one message, and holds up no thumbnail', async () => {
    await start('Azure');
    archive.add(bytesOf('../stored/pair-left-0.3.0.seg.dcm'));
    archive.add(bytesOf('pair-right.dcm'));
    const seg = archive.instances[1].fields.SOPInstanceUID as string;
    archive.mishap = (request, _, next) => request.path.endsWith(seg) || next();
    await open(study, { archiveTimeout: 4 });
    await shows('Opening the saved reading…');
    await viewer.page.locator('[data-cy=study-browser-thumbnail] img[src^="data:image/jpeg"]').nth(1).waitFor();
    expect(await viewer.panel.getByRole('alert').textContent()).toMatch(/could not be read.*nothing for 4 s/);

    archive.mishap = (request, _, next) => request.method === 'POST' || next();
    await viewer.page.reload();
    await viewer.showing('Left eye');
    await shows(/^Saved result · /);
    await viewer.key('b');
    await viewer.press(...PLACES.fovea);
    await viewer.button('Store in the archive').click();
    await viewer.page.waitForRequest((request) => request.method() === 'POST');
    await viewer.button('Cancel').click();
    await viewer.settle();
    expect(await viewer.panel.locator('[role=status], [role=alert]').allTextContents()).toEqual(['Cancelled.']);
  });

  test('a redirect is followed, but neither the password nor a store goes to another server', async () => {
    await start('Azure');
    const other = await startArchive('Azure');
    other.add(bytesOf(FILE));
    const heard: string[] = [];
    other.mishap = ({ method, headers }, _, next) => (heard.push(`${method} ${headers.authorization}`), next());
    archive.mishap = (request, response) => response.redirect(307, other.url + request.url);
    try {
      await open(study);
      await viewer.settle();
      await viewer.segment();
      expect(await store()).toContain(`redirects to ${other.url}`);
      expect(new Set(heard)).toEqual(new Set(['GET undefined']));
    } finally {
      other.stop();
    }
    archive.mishap = (request, response, next) => {
      if (!request.headers.authorization) response.sendStatus(401);
      else if (request.query.moved) next();
      else response.redirect(302, `${request.path}?moved=1`);
    };
    expect(await store()).toBe('');
    expect(modalities()).toEqual(['OP', 'SEG', 'SR']);
  });

  test('the newest result opens, though an older one was stored further east', async () => {
    await start('dcm4chee');
    const photograph = await photographOf(FILE);
    const masks = { artery: emptyMask(photograph.image), vein: emptyMask(photograph.image) };
    for (const [TimezoneOffsetFromUTC, version] of [
      ['+0900', 'older'],
      ['-0800', 'newer'],
    ]) {
      const source = { ...photograph, header: { ...photograph.header, TimezoneOffsetFromUTC } };
      archive.add(writeSeg(masks, source, { ...provenanceOf('tffm', 'wasm'), version }).bytes);
    }
    await open(study);
    await shows(/^Saved result · /);
    await viewer.settle();
    expect(await viewer.panel.getByText(/^Saved result · /).textContent()).toContain('newer');
  });
});
