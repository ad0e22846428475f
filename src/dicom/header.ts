import { InputError } from '../errors.ts';
import { HEADER_TEXTS, type Header } from '../image/photograph.ts';
import type { Dataset } from './dataset.ts';

/** @param uidFor Stands in for a UID that the file lacks. */
export function readHeader(dataset: Dataset, uidFor: (keyword: string) => string): Header {
  const uid = (keyword: string): string => dataset.text(keyword) ?? uidFor(keyword);
  const SOPClassUID = dataset.text('SOPClassUID');
  if (!SOPClassUID) throw new InputError('The DICOM file is not a photograph: it has no SOP class.');
  const side = dataset.text('ImageLaterality') ?? dataset.text('Laterality');
  return {
    ...Object.fromEntries(HEADER_TEXTS.map((keyword) => [keyword, dataset.text(keyword)])),
    SOPClassUID,
    SOPInstanceUID: uid('SOPInstanceUID'),
    SeriesInstanceUID: uid('SeriesInstanceUID'),
    StudyInstanceUID: uid('StudyInstanceUID'),
    Rows: dataset.number('Rows') ?? 0,
    Columns: dataset.number('Columns') ?? 0,
    NumberOfFrames: dataset.number('NumberOfFrames') || 1,
    ImageLaterality: side === 'L' || side === 'R' ? side : undefined,
    PixelSpacing: pairOf(dataset, 'PixelSpacing'),
    HorizontalFieldOfView: dataset.number('HorizontalFieldOfView'),
  };
}

/** A pixel's width over its height, as the file states it. */
export function statedAspect(dataset: Dataset): number {
  const [height, width] = pairOf(dataset, 'PixelSpacing') ?? pairOf(dataset, 'PixelAspectRatio') ?? [1, 1];
  return width / height;
}

function pairOf(dataset: Dataset, keyword: string): [number, number] | undefined {
  const [first = 0, second = 0] = [0, 1].map((axis) => dataset.number(keyword, axis));
  return first > 0 && second > 0 ? [first, second] : undefined;
}
