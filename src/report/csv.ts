import type { Options } from 'csv-stringify';

/** For csv-stringify, which has one build for Node and another (`csv-stringify/browser/esm/sync`) for browsers. */
export const CSV_OPTIONS: Options = {
  header: true,
  // A spreadsheet would run a file name that starts with = as a formula. A negative number must stay a number.
  escape_formulas: true,
  cast: { boolean: String, number: (value) => ({ value: String(value), escape_formulas: false }) },
};
