import { encodePng, toDataUrl } from '../../library/encode.ts';
import { measureSegmentation, type MeasureOptions } from '../../library/measure.ts';
import { showsMeasurements, type Format } from '../../library/results/names.ts';
import type { Segmentation } from '../../library/segmenter.ts';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import { writeSr } from '../../src/dicom/write-sr.ts';
import { writePhotograph } from '../../src/dicom/write.ts';
import { labelsFromMasks } from '../../src/evaluation/labels.ts';
import { RESEARCH_NOTICE } from '../../src/product.ts';
import { reportPage } from '../../src/report/page.ts';
import { measurementJson, measurementRow } from '../../src/report/rows.ts';
import type { FrameResult } from '../cohort/do-job.ts';
import { analyse, connectivityRow, treeFiles } from '../measure/analyse.ts';
import { overlayOf } from './overlay.ts';

export async function outputsOf(
  segmentation: Segmentation,
  model: string,
  formats: Format[],
  measuring?: MeasureOptions,
): Promise<FrameResult> {
  const { photograph, masks, prediction, landmarks, quality, provenance, repairs } = segmentation;
  const { image, header } = photograph;
  const wants = (...any: Format[]): boolean => any.some((format) => formats.includes(format));
  const needsMeasures = measuring !== undefined || showsMeasurements(formats);
  const analysis = needsMeasures || wants('json', 'graph') ? analyse(masks, prediction.field) : undefined;
  const result = needsMeasures
    ? measureSegmentation(segmentation, { ...measuring, graphs: analysis?.graphs })
    : undefined;

  const context = {
    width: image.width,
    height: image.height,
    laterality: header.ImageLaterality,
    sop_instance_uid: photograph.isDicom ? header.SOPInstanceUID : undefined,
    classes: Object.keys(masks).join(' '),
    model,
    model_version: provenance.version,
    backend: provenance.backend,
    repaired: provenance.isRepaired,
    gradable: quality.isGradable,
    quality_reasons: quality.reasons.join(' '),
  };
  const files: FrameResult['files'] = {};
  if (wants('png')) files['.png'] = await encodePng(labelsFromMasks(masks));
  if (wants('overlay')) files['.overlay.png'] = await encodePng(overlayOf(image, masks));
  if (wants('seg', 'sr')) {
    // An SR refers to its SEG, and a SEG to its photograph: none is of use without the next.
    const seg = writeSeg(masks, photograph, provenance);
    files['.seg.dcm'] = seg.bytes;
    if (!photograph.isDicom) files['.source.dcm'] = writePhotograph(photograph).bytes;
    if (result && wants('sr')) files['.sr.dcm'] = writeSr(result, photograph, seg, provenance).bytes;
  }
  if (result && wants('report')) {
    const picture = await toDataUrl(image);
    files['.report.html'] = reportPage({ result, source: photograph, provenance, picture });
  }
  if (analysis && wants('graph')) Object.assign(files, treeFiles(analysis.graphs, landmarks.disc));
  if (analysis && wants('json')) {
    const json = {
      ...(result ? measurementJson(result, provenance) : { notice: RESEARCH_NOTICE, provenance, landmarks, quality }),
      width: image.width,
      height: image.height,
      connectivity: analysis.connectivity,
      repairs: repairs.map(({ kind, vesselClass, place, confidence }) => ({ kind, vesselClass, place, confidence })),
    };
    files['.json'] = JSON.stringify(json, undefined, 2);
  }
  return {
    row: { ...context, ...(result && analysis && { ...measurementRow(result), ...connectivityRow(analysis) }) },
    files,
  };
}
