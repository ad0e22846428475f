import { InvalidArgumentError, Option } from 'commander';
import { LABEL_MEANINGS, type LabelValues } from '../../src/evaluation/labels.ts';
import type { Disc } from '../../src/image/geometry.ts';
import type { Point } from '../../src/image/image.ts';
import { requirePlausibleScale } from '../../src/measure/scale.ts';
import type { Shard } from '../cohort/shards.ts';

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(text);
}

export function parseShard(text: string): Shard {
  const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError('Give I/N, with I from 1 to N.');
  return { index, count };
}

/** A parser of comma-separated choices. */
export function listOf<T extends string>(choices: readonly T[]): (text: string) => T[] {
  return (text) => {
    const words = new Set(text.split(',').map((word) => word.trim().toLowerCase()));
    const chosen = choices.filter((choice) => words.has(choice));
    if (chosen.length < words.size) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return chosen;
  };
}

function parseNumbers(text: string, form: string): number[] {
  const words = text.split(',').map((word) => word.trim());
  if (words.length !== form.split(',').length || !words.every((word) => /^(\d+\.?\d*|\.\d+)$/.test(word))) {
    throw new InvalidArgumentError(`Give ${form}, in numbers that are not negative.`);
  }
  return words.map(Number);
}

export function parsePoint(text: string): Point {
  const [x, y] = parseNumbers(text, 'X,Y');
  return { x, y };
}

export function parseDisc(text: string): Disc {
  const [x, y, radius] = parseNumbers(text, 'X,Y,R');
  if (radius < 1) throw new InvalidArgumentError('The radius must be a pixel or more.');
  return { x, y, radius };
}

export function parseScaleOption(text: string): number {
  const [micronsPerPixel] = parseNumbers(text, 'N');
  requirePlausibleScale(micronsPerPixel);
  return micronsPerPixel;
}

export function labelsOption(): Option {
  const description = 'what the numbers in a mask mean, as in artery=1,vein=2,both=3,vessel=4';
  return new Option('--labels <LIST>', description).argParser(parseLabels);
}

export function parseLabels(text: string): LabelValues {
  const values: LabelValues = {};
  for (const pair of text.split(',')) {
    const [, word, digits] = /^\s*(\w+)\s*=\s*(\d+)\s*$/.exec(pair.toLowerCase()) ?? [];
    const [meaning, value] = [LABEL_MEANINGS.find((known) => known === word), Number(digits)];
    if (!meaning || !(value >= 1 && value <= 255) || meaning in values || Object.values(values).includes(value)) {
      throw new InvalidArgumentError(
        `Give any of ${LABEL_MEANINGS.join(', ')}, each with its own number from 1 to 255.`,
      );
    }
    values[meaning] = value;
  }
  return values;
}
