import { encodePng, toDataUrl } from '../../library/encode.ts';
import { showsMeasurements, type Format } from '../../library/results/names.ts';
import type { Segmentation } from '../../library/segmenter.ts';
import { writeReadingSeg, writeReadingSr } from '../../src/dicom/reading.ts';
import { writePhotograph } from '../../src/dicom/write.ts';
import { labelsFromMasks } from '../../src/evaluation/labels.ts';
import { measureVessels } from '../../src/measure/measure.ts';
import type { ReaderChoices } from '../../src/reading/choices.ts';
import { landmarksOf, measureInputOf } from '../../src/reading/reading.ts';
import { readingJson, readingPage, readingRow } from '../../src/report/reading.ts';
import { connectivityRow, measurementRow } from '../../src/report/rows.ts';
import type { FrameResult } from '../cohort/do-job.ts';
import { analyse, treeFiles } from '../measure/analyse.ts';
import { overlayOf } from './overlay.ts';

export async function outputsOf(
  { photograph, masks, reading: segmented }: Segmentation,
  model: string,
  formats: Format[],
  measuring?: Pick<ReaderChoices, 'micronsPerPixel' | 'measureAnyway'>,
): Promise<FrameResult> {
  const reading = { ...segmented, ...measuring };
  const wants = (...any: Format[]): boolean => any.some((format) => formats.includes(format));
  const needsMeasures = measuring !== undefined || showsMeasurements(formats);
  const analysis = needsMeasures || wants('json', 'graph') ? analyse(masks, reading.field) : undefined;
  const result = needsMeasures
    ? measureVessels({ ...measureInputOf(reading), masks, graphs: analysis?.graphs })
    : undefined;

  const files: FrameResult['files'] = {};
  if (wants('png')) files['.png'] = await encodePng(labelsFromMasks(masks));
  if (wants('overlay')) files['.overlay.png'] = await encodePng(overlayOf(photograph.image, masks));
  if (wants('seg', 'sr')) {
    // An SR refers to its SEG, and a SEG to its photograph: none is of use without the next.
    const seg = writeReadingSeg(reading, masks);
    files['.seg.dcm'] = seg.bytes;
    if (!photograph.isDicom) files['.source.dcm'] = writePhotograph(photograph).bytes;
    if (result && wants('sr')) files['.sr.dcm'] = writeReadingSr(reading, result, seg).bytes;
  }
  if (result && wants('report'))
    files['.report.html'] = readingPage(reading, result, await toDataUrl(photograph.image));
  if (analysis && wants('graph')) Object.assign(files, treeFiles(analysis.graphs, landmarksOf(reading).disc));
  if (analysis && wants('json'))
    files['.json'] = JSON.stringify(readingJson(reading, analysis.connectivity, result), undefined, 2);
  const figures = result && analysis && { ...measurementRow(result), ...connectivityRow(analysis.connectivity) };
  return { row: { ...readingRow(reading, model), ...figures }, files };
}
