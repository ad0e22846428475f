import { sum } from '../src/statistics.ts';

export const mean = (values: number[]): number => sum(values) / values.length;

export function standardDeviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/** ICC(2,1) of Shrout and Fleiss: absolute agreement of single ratings. One row a subject, one column a rater. */
export function icc(rows: number[][]): number {
  const [n, k] = [rows.length, rows[0].length];
  const columns = rows[0].map((_, column) => rows.map((row) => row[column]));
  const [ofSubjects, ofRaters] = [
    k * standardDeviation(rows.map(mean)) ** 2,
    n * standardDeviation(columns.map(mean)) ** 2,
  ];
  const total = (n * k - 1) * standardDeviation(rows.flat()) ** 2;
  const error = (total - (n - 1) * ofSubjects - (k - 1) * ofRaters) / ((n - 1) * (k - 1));
  return (ofSubjects - error) / (ofSubjects + (k - 1) * error + (k * (ofRaters - error)) / n);
}

/** Bland and Altman's bias of the second of each pair, and its 95% limits of agreement. */
export function limitsOfAgreement(pairs: number[][]): { bias: number; low: number; high: number } {
  const differences = pairs.map(([reference, value]) => value - reference);
  const [bias, reach] = [mean(differences), 1.96 * standardDeviation(differences)];
  return { bias, low: bias - reach, high: bias + reach };
}
