// Makes every picture of the docs that comes from the sample, with today's build.
import path from 'node:path';
import sharp from 'sharp';
import { PACKAGE_ROOT } from '../library/package-root.ts';
import { createSegmenter } from '../library/segmenter.ts';
import { masksOfReading } from '../src/reading/reading.ts';
import { photographOf, SAMPLE } from '../test/support/photographs.ts';
import { launchChromium, serveViewer, Viewer } from '../test/support/viewer.ts';
import { savePicture } from './repair/picture.ts';

const fileOf = (name: string): string => path.join(PACKAGE_ROOT, 'docs/images', name);

async function repairPictures(): Promise<void> {
  const { photograph, masks, repairs, reading } = await (await createSegmenter()).segment(await photographOf(SAMPLE));
  await savePicture(
    fileOf('repair-before.jpg'),
    photograph.image,
    masksOfReading({ ...reading, isRepairOn: false }),
    [],
  );
  await savePicture(fileOf('repair-after.jpg'), photograph.image, masks, repairs);
}

async function viewerPictures(viewer: Viewer): Promise<void> {
  const save = async (name: string): Promise<unknown> => {
    await viewer.page.mouse.move(0, 0);
    await viewer.drawn('picture');
    return sharp(await viewer.page.screenshot())
      .jpeg({ quality: 82, mozjpeg: true })
      .toFile(fileOf(name));
  };
  await viewer.settle();
  await viewer.segment();
  // The first run's time includes the download and the check.
  await viewer.key('s');
  await save('viewer.jpg');
  const report = new TextDecoder().decode((await viewer.download('Printable report')).bytes);

  await viewer.key('c');
  await viewer.page.getByText('Without TFFM', { exact: true }).waitFor();
  await save('compare.jpg');
  await viewer.key('c', 'm');
  await viewer.panel.getByRole('checkbox', { name: 'Disc, fovea, zones' }).check();
  await viewer.button('CRVE').click();
  await save('measurements.jpg');

  await viewer.page.goto('about:blank');
  await viewer.page.setViewportSize({ width: 820, height: 600 });
  await viewer.page.setContent(report);
  await sharp(await viewer.page.screenshot({ fullPage: true }))
    .png({ palette: true })
    .toFile(fileOf('report.png'));
}

await repairPictures();
const [server, browser] = await Promise.all([serveViewer(), launchChromium()]);
try {
  await viewerPictures(await Viewer.open(browser, server.url));
} finally {
  await browser.close();
  server.process.kill();
}
