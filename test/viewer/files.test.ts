import express from 'express';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import sharp from 'sharp';
import { sharpReader } from '../../library/raster.ts';
import { readDataset } from '../../src/dicom/dataset.ts';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import type { VesselMasks } from '../../src/image/classes.ts';
import { emptyMask, type RgbImage } from '../../src/image/image.ts';
import { provenanceOf } from '../../src/inference/models.ts';
import { readPhotograph } from '../../src/pipeline/read-photograph.ts';
import { CAUSES, expectNearly, GOOD, mirroredClean, NAMES, NEARLY, ofKind, stemOf } from '../support/fixture-table.ts';
import { saved } from '../support/highdicom.ts';
import { bytesOf, isSame, photographOf, SAMPLE } from '../support/photographs.ts';
import { dciodvfyErrors, describeWith, program, ROOT } from '../support/programs.ts';
import { bmpOf, dicomOf, fault, resized, sharpOf, twelveBitsInSixteen } from '../support/variants.ts';
import {
  CHROMIUM,
  countPixels,
  customise,
  launchChromium,
  serveViewer,
  Viewer,
  type RunningViewer,
} from '../support/viewer.ts';

const dropped = (file: string) => ({ name: file, bytes: bytesOf(file) });

describeWith(CHROMIUM, program('dciodvfy', 'dicom3tools'))('files as they come', () => {
  let server: RunningViewer;
  let browser: Browser;
  let viewer: Viewer;

  const showing = async (uid: string) => {
    await viewer.page.waitForFunction(
      `services.cornerstoneViewportService.getCornerstoneViewport('retina-left')?.getCornerstoneImage()?.imageId.includes('${uid}')`,
    );
    await viewer.settle();
  };

  async function openPage(): Promise<void> {
    await viewer?.page.close();
    viewer = await Viewer.open(browser, server.url);
    await viewer.settle();
  }

  beforeAll(async () => {
    [server, browser] = await Promise.all([serveViewer(), launchChromium()]);
  });
  afterAll(async () => {
    await browser?.close();
    server?.process.kill();
  });

  describe('every good file, dropped at once and read in turn', () => {
    const found: Record<string, VesselMasks> = {};
    const memory: number[] = [];

    // Each must be drawn, and give a valid SEG with its name.
    beforeAll(async () => {
      await openPage();
      const pictures = await Promise.all(
        [...GOOD.map(({ file }) => [file, 1] as const), ['two-frames.dcm', 2] as const].map(async ([file, frame]) => ({
          file,
          frame,
          photograph: await photographOf(file, frame),
        })),
      );
      const order = ({ photograph: { header }, frame }: (typeof pictures)[0]) =>
        `${header.StudyInstanceUID} ${header.InstanceNumber} ${frame}`;
      pictures.sort((a, b) => order(a).localeCompare(order(b)));
      await viewer.drop(...[...new Set(pictures.map(({ file }) => file))].map(dropped));
      const devtools = await viewer.page.context().newCDPSession(viewer.page);

      for (const [i, { file, frame, photograph }] of pictures.entries()) {
        if (i > 0) await viewer.page.keyboard.press('PageDown');
        await showing(`${photograph.header.SOPInstanceUID}/${frame}`);
        // From the second on, each is segmented while the reader is still at the one before.
        if (i === 0) await viewer.segment();
        await viewer.panel.getByRole('table', { name: 'Connectivity' }).waitFor();
        await viewer.settle();
        expect(countPixels(await viewer.drawn('picture'), (red, green) => red + green > 80)).toBeGreaterThan(100_000);
        if (/redfree-mono1|white|borders/.test(file)) await viewer.screenshot(stemOf(file));

        const { bytes } = await viewer.download('Export DICOM SEG');
        expect([file, dciodvfyErrors(saved(bytes))]).toEqual([file, []]);
        expect(readDataset(bytes).text('PatientName')).toBe(NAMES[file] ?? photograph.header.PatientName);
        found[stemOf(file) + (frame > 1 ? `.frame${frame}` : '')] = (await readSeg(bytes, photograph))!.masks;

        await devtools.send('HeapProfiler.collectGarbage');
        const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
        memory.push((usedSize + backingStorageSize) / 1e6);
      }

      // A PNG photograph is a new study, not a mask.
      const png = await mirroredClean();
      const photograph = await photographOf(saved(png));
      await viewer.drop({ name: 'mirrored.png', type: 'image/png', bytes: png });
      await showing(photograph.header.SOPInstanceUID);
      await viewer.segment();
      const files = await viewer.downloadZip();
      expect(isSame((await photographOf(saved(files.source))).image, photograph.image)).toBe(true);
      found.mirrored = (await readSeg(files.seg, photograph))!.masks;
      expect(viewer.errors).toEqual([]);
    }, 900_000);

    test.each(ofKind('same'))('$file gave the masks of $reference', ({ file, reference }) => {
      const [ours, theirs] = [found[stemOf(file)], found[stemOf(reference!)]];
      expect([isSame(ours.artery!, theirs.artery!), isSame(ours.vein!, theirs.vein!)]).toEqual([true, true]);
    });

    test.each(NEARLY)('%s gave nearly the masks of %s', (stem, reference) =>
      expectNearly(stem, found[stem], found[reference]),
    );

    test('memory stayed flat over those 30 and more photographs', () => {
      expect(memory.length).toBeGreaterThan(30);
      // One photograph that was not freed would hold over 14 MB.
      expect(Math.max(...memory.slice(-8))).toBeLessThan(Math.max(...memory.slice(4, 12)) + 28);
    });
  });

  describe('one after another', () => {
    // Each test brings its own file, so they share a page.
    beforeAll(openPage);
    afterEach(async () => {
      for (const close of await viewer.page.getByRole('button', { name: 'Close', exact: true }).all())
        await close.dispatchEvent('click');
    });

    test.each(ofKind('refusal'))('$file ends in $expected', async ({ file }) => {
      await viewer.drop(dropped(file));
      if (file === 'refuse-not-retina.dcm') {
        await showing((await photographOf(file)).header.SOPInstanceUID);
        await viewer.segment();
      }
      const notice = viewer.page.locator('[data-sonner-toast]', { hasText: file });
      await notice.or(viewer.page.getByRole('alert')).filter({ hasText: CAUSES[file] }).waitFor();
      await viewer.screenshot(stemOf(file));
    });

    test("a photograph wider than the GPU's largest texture is drawn, with its vessels", async () => {
      const side = await viewer.page.evaluate<number>(
        "(gl => gl.getParameter(gl.MAX_TEXTURE_SIZE))(new OffscreenCanvas(1, 1).getContext('webgl2'))",
      );
      const jpeg = await sharp(SAMPLE)
        .resize(side + 100, 1411, { fit: 'contain' })
        .jpeg()
        .toBuffer();
      await viewer.drop({ name: 'wide.jpg', bytes: jpeg });
      await showing((await photographOf(saved(jpeg))).header.SOPInstanceUID);
      await viewer.segment();
      const picture = await viewer.drawn('picture');
      const [{ x, y }] = await viewer.onCanvas([{ x: (side + 100) / 2, y: 705 }]);
      expect(picture.data[4 * (Math.round(y) * picture.width + Math.round(x))]).toBeGreaterThan(150);
      expect(countPixels(picture, (red, _, blue) => blue > 180 && red < 90)).toBeGreaterThan(50);
      await viewer.screenshot('wide');
    });

    test.each<[string, (image: RgbImage) => Promise<Uint8Array> | Uint8Array]>([
      ['turned.png', (image) => sharpOf(image).withMetadata({ orientation: 6 }).png().toBuffer()],
      ...[1, 2, 5, 6, 7, 8].map((orientation): [string, (image: RgbImage) => Promise<Uint8Array>] => [
        `12-bit-${orientation}.png`,
        (image) => twelveBitsInSixteen(image).keepIccProfile().withMetadata({ orientation }).png().toBuffer(),
      ]),
      ['turned.webp', (image) => sharpOf(image).withMetadata({ orientation: 6 }).webp({ lossless: true }).toBuffer()],
      ['plain.bmp', bmpOf],
    ])('%s has the pixels that the command line reads, and finds its SEG again', async (name, make) => {
      const bytes = await make((await photographOf('clean-small.dcm')).image);
      const photograph = await readPhotograph({ name, bytes }, sharpReader);
      const { image } = photograph;
      await viewer.drop({ name, bytes });
      await viewer.page.locator('.rv-viewport', { hasText: name }).waitFor();
      await viewer.settle();
      const masks = { artery: emptyMask(image), vein: emptyMask(image) };
      await viewer.drop({ name: 'seg.dcm', bytes: writeSeg(masks, photograph, provenanceOf('tffm', 'wasm')).bytes });
      await viewer.panel.getByText(/^Saved result · /).waitFor();
      await viewer.settle();
      const exported = (await viewer.downloadZip()).source;
      expect(isSame((await readPhotograph({ name, bytes: exported }, sharpReader)).image, image)).toBe(true);
    });

    test('oblong pixels are drawn round, and a spacing that the picture belies is not followed', async () => {
      const { image } = await photographOf(SAMPLE);
      const flat = dicomOf(await resized(image, 1000, 500), { PixelAspectRatio: [2, 1], SeriesDescription: 'Flat' });
      for (const [bytes, title, height] of [
        [flat, 'Flat', 2],
        [fault('wrong-spacing.dcm'), 'Fundus photograph', 1],
      ] as const) {
        await viewer.drop({ name: 'eye.dcm', bytes });
        await viewer.page.locator('.rv-viewport', { hasText: title }).waitFor();
        await viewer.settle();
        await viewer.segment();
        await viewer.screenshot(`pixels-${height}`);
        const spacing =
          "services.cornerstoneViewportService.getCornerstoneViewport('retina-left').getImageData().spacing";
        expect((await viewer.page.evaluate<number[]>(spacing)).slice(0, 2)).toEqual([1, height]);
      }
    });

    test('an angiogram is not segmented, but a SEG that was stored of it opens', async () => {
      const { image } = await photographOf('clean-small.dcm');
      const bytes = dicomOf(image, { ImageType: ['ORIGINAL', 'PRIMARY', '', 'FA'], SeriesDescription: 'Dye' });
      await viewer.drop({ name: 'dye.dcm', bytes });
      await viewer.page.locator('.rv-viewport', { hasText: 'Dye' }).waitFor();
      await viewer.settle();
      await viewer.segment();
      expect(await viewer.panel.getByRole('alert').textContent()).toContain('angiogram');
      const source = await readPhotograph({ name: 'dye.dcm', bytes }, sharpReader);
      await viewer.drop({
        name: 'seg.dcm',
        bytes: writeSeg({ vessel: emptyMask(image) }, source, provenanceOf('tffm')).bytes,
      });
      await viewer.panel.getByText(/^Saved result · /).waitFor();
      await viewer.settle();
      expect(await viewer.labelmapChecksums()).toHaveLength(1);
    });

    test('a rotated JPEG opens upright, and its export opens again on it and on nothing else', async () => {
      const upright = await sharp(SAMPLE).resize(700, 600).toBuffer();
      const jpeg = await sharp(upright).rotate(270).withMetadata({ orientation: 6 }).jpeg().toBuffer();
      await viewer.drop({ name: '<b>Zoë & co.jpg', bytes: jpeg });
      await showing((await photographOf(saved(jpeg))).header.SOPInstanceUID);
      expect(
        await viewer.page.evaluate(
          "services.cornerstoneViewportService.getCornerstoneViewport('retina-left').getCornerstoneImage().columns",
        ),
      ).toBe(700);
      await viewer.segment();
      const shown = await viewer.labelmapChecksums();
      const zip = await viewer.download('SEG and DICOM report');
      expect(zip.name).toBe('_b_Zoë_co-vessels.zip');

      await openPage();
      await viewer.drop(dropped('../stored/seg-1.dcm'));
      await viewer.page.getByText('not a SEG of the photograph on screen').waitFor();
      await viewer.drop(zip);
      await viewer.panel.getByText(/^Saved result · /).waitFor();
      await viewer.settle();
      expect(await viewer.labelmapChecksums()).toEqual(shown);
    });
  });

  test('the static site works on a plain web server, under a sub-path and without isolation, and survives a lost GPU', async () => {
    const plain: Server = express()
      .use('/research/eyes', express.static(path.join(ROOT, 'dist/site')))
      .listen(0, '127.0.0.1');
    await once(plain, 'listening');
    const base = `http://127.0.0.1:${(plain.address() as AddressInfo).port}/research/eyes/`;
    try {
      await viewer?.page.close();
      // This browser has no adapter, so a site that insists on WebGPU meets a failing one.
      viewer = await Viewer.open(browser, base, (page) => customise(page, { backend: 'webgpu' }));
      await viewer.settle();
      await viewer.page.reload();
      await viewer.settle();
      await viewer.segment();
      expect(await viewer.panel.textContent()).toMatch(
        /WebAssembly, 1 thread.*took over from WebGPU. The browser offers no GPU/,
      );
      expect(await viewer.labelmapChecksums()).toHaveLength(2);
      expect(viewer.requests.filter((request) => request.startsWith('GET http') && !request.includes(base))).toEqual(
        [],
      );
    } finally {
      plain.closeAllConnections();
      plain.close();
    }
  });
});
