import { InvalidArgumentError } from 'commander';
import type { Shard } from '../cohort/shards';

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
