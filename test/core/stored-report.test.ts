import { readSr } from '../../src/dicom/read-sr.ts';
import { bytesOf, photographOf } from '../support/photographs.ts';

test('a report that this format version stored still opens whole', async () => {
  const { values, choices, references } = readSr(bytesOf('../stored/sr-1.dcm'));
  expect(values).toHaveLength(301);
  expect(values.find(({ id }) => id === 'crve_um')).toMatchObject({ value: 201.754, unit: 'µm' });
  expect(choices?.landmarks?.disc?.x).toBeCloseTo(120);
  expect(choices?.leftOut).toHaveLength(1);
  expect(references[0]).toBe((await photographOf('pair-left.dcm')).header.SOPInstanceUID);
});
