import path from 'node:path';
import type { Entry } from '../../library/results/entry.ts';
import { sha256Of, sizeInStamp, stampOf } from '../../library/results/fingerprint.ts';
import type { Input } from '../../library/results/inputs.ts';

/** An entry without its rows, of which a cohort has too many to hold. */
export interface Known extends Omit<Entry, 'rows'> {
  hasResults: boolean;
}

export interface Match {
  /** The entry that the input keeps, or replaces. */
  entry?: Known;
  isSameContent?: boolean;
  /** The entry of the same content under a name that it has lost. */
  former?: Known;
}

type Located = Pick<Known, 'file' | 'stamp'>;

/** Finds each input's earlier results by its content. It reads a file only where size and name leave a doubt. */
export class Matcher {
  private readonly entries: Known[];
  private readonly isCorrected: (entry: Known) => boolean;
  private readonly checksums = new Map<string, string | undefined>();
  private readonly stamps = new Map<string, string | undefined>();

  constructor(entries: Known[], isCorrected: (entry: Known) => boolean) {
    this.entries = entries;
    this.isCorrected = isCorrected;
    for (const entry of entries)
      if (entry.sha256 && this.isInPlace(entry)) this.checksums.set(entry.file, entry.sha256);
  }

  stampOf(file: string): string | undefined {
    return this.stamps.getOrInsertComputed(file, stampOf);
  }

  /** Whether the entry's file still has the content that the results were made of. */
  isAtHand(entry: Known): boolean {
    return this.isInPlace(entry) || (entry.sha256 !== undefined && entry.sha256 === this.checksumOf(entry.file));
  }

  /** Drops a second copy of the same picture under the same path, as when a cohort and its backup are both given. */
  withoutCopies(inputs: Input[]): Input[] {
    const namesakes = Map.groupBy(inputs, ({ stem }) => stem);
    const seen = new Set<string>();
    return inputs.filter(({ stem, file }) => {
      if (namesakes.get(stem)?.length === 1) return true;
      const key = `${stem} ${this.checksumOf(file) ?? file}`;
      return !seen.has(key) && seen.add(key);
    });
  }

  match(inputs: Input[]): Map<Input, Match> {
    const matches = new Map<Input, Match>(inputs.map((input) => [input, {}]));
    const free = new Set(this.entries.toSorted((a, b) => b.finishedAt - a.finishedAt));
    const unmatched = (): Input[] => inputs.filter((input) => !matches.get(input)?.entry);
    const claim = (pairs: [Input, Known][], isSameContent: boolean): void => {
      for (const [input, entry] of pairs) {
        matches.set(input, { ...matches.get(input), entry, isSameContent });
        free.delete(entry);
      }
    };
    const freeAnd = (test: (entry: Known) => boolean): Known[] => [...free].filter(test);
    const hasResults = (entry: Known): boolean => entry.hasResults;
    const byFile = ({ file }: Located): string => file;
    const bySize = ({ stamp }: Located): string => sizeInStamp(stamp);
    const byNameAndSize = (one: Located): string => `${path.basename(one.file)} ${bySize(one)}`;

    // Where it was; then moved or copied.
    claim(this.pair(inputs, freeAnd(hasResults), byFile, true), true);
    claim(this.pair(unmatched(), freeAnd(hasResults), byNameAndSize, true), true);
    // A renamed input gets outputs of its new name, unless the old ones are corrected or their input is still there.
    for (const [input, former] of this.pair(unmatched(), freeAnd(hasResults), bySize, true)) {
      if (this.isCorrected(former) || this.isAtHand(former)) claim([[input, former]], true);
      else matches.set(input, { former });
    }
    // Corrections of one picture must not pass for those of the next one at its path.
    const isReplaceable = (entry: Known): boolean => !this.isCorrected(entry) || !this.checksumOf(entry.file);
    const paths = new Set(unmatched().map(({ file }) => file));
    const overwritten = freeAnd((entry) => paths.has(entry.file) && isReplaceable(entry));
    claim(this.pair(unmatched(), overwritten, byFile, false), false);
    // Name and size are enough where there is no result to lose, and all that format 1 knows of an input that has moved.
    const unknown = freeAnd((entry) => !entry.hasResults || (!entry.sha256 && !this.stampOf(entry.file)));
    claim(this.pair(unmatched(), unknown, byNameAndSize, false), false);
    return matches;
  }

  /** Pairs inputs and entries, one to one, that have the same key and, if asked, the same content. */
  private pair(
    inputs: Input[],
    entries: Known[],
    keyOf: (one: Located) => string,
    byContent: boolean,
  ): [Input, Known][] {
    const keyOfInput = ({ file }: Input): string => keyOf({ file, stamp: this.stampOf(file) });
    const wanted = new Set(inputs.map(keyOfInput));
    const candidates = entries.filter((entry) => wanted.has(keyOf(entry)));
    const offered = new Set(candidates.map(keyOf));
    const groups = Map.groupBy(candidates, (entry) => `${keyOf(entry)} ${byContent && this.contentOf(entry)}`);
    return inputs.flatMap<[Input, Known]>((input) => {
      if (!offered.has(keyOfInput(input))) return [];
      const content = byContent && this.checksumOf(input.file);
      const entry = content === undefined ? undefined : groups.get(`${keyOfInput(input)} ${content}`)?.shift();
      return entry ? [[input, entry]] : [];
    });
  }

  private isInPlace({ file, stamp }: Known): boolean {
    return stamp !== undefined && stamp === this.stampOf(file);
  }

  private contentOf(entry: Known): string | undefined {
    return entry.sha256 ?? (this.isInPlace(entry) ? this.checksumOf(entry.file) : undefined);
  }

  private checksumOf(file: string): string | undefined {
    return this.checksums.getOrInsertComputed(file, () => {
      try {
        return sha256Of(file);
      } catch {
        return undefined;
      }
    });
  }
}
