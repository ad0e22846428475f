/** What follows the stem in each output's name. */
export const SUFFIXES = {
  png: ['.png'],
  overlay: ['.overlay.png'],
  json: ['.json'],
  seg: ['.seg.dcm', '.source.dcm'],
  sr: ['.sr.dcm'],
  report: ['.report.html'],
  graph: ['.trees.json', '.graphml'],
} as const;
export type Format = keyof typeof SUFFIXES;
export type Suffix = (typeof SUFFIXES)[Format][number];

export function showsMeasurements(formats: Format[]): boolean {
  return formats.includes('sr') || formats.includes('report');
}

const ALL_SUFFIXES = Object.values(SUFFIXES).flat();
const FRAME = /\.frame\d+$/;

/** macOS and Windows take names that differ only in case or Unicode form for the same file. */
export function fold(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

export function frameStem(stem: string, frame: number): string {
  return frame === 1 ? stem : `${stem}.frame${frame}`;
}

/** The folded stems that could write a file of this name. */
export function possibleStems(file: string): string[] {
  const name = fold(file);
  const stems = ALL_SUFFIXES.filter((suffix) => name.endsWith(suffix)).map((suffix) => name.slice(0, -suffix.length));
  return [...new Set(stems.flatMap((stem) => [stem, stem.replace(FRAME, '')]))];
}

export function isTableName(name: string): boolean {
  return /^results(\.shard-\d+-of-\d+)?(~\d+)?\.csv$/.test(name);
}

/** Hands out stems whose outputs collide neither with each other's nor with a file that is already there. */
export class Stems {
  private readonly taken = new Set<string>();
  private readonly blocked = new Set<string>();
  private readonly lastNumber = new Map<string, number>();

  avoidFile(file: string): void {
    for (const stem of possibleStems(file)) this.blocked.add(stem);
  }

  take(stem: string): string {
    this.taken.add(fold(stem));
    for (const suffix of ALL_SUFFIXES) this.avoidFile(stem + suffix);
    return stem;
  }

  /** A stem for each wish: the wish itself if it is free, or else the wish with ~2, ~3 and so on. */
  grant(wishes: string[]): string[] {
    const granted = wishes.map((wish) => (this.isFree(wish) ? this.take(wish) : undefined));
    return granted.map((stem, i) => stem ?? this.take(this.numbered(wishes[i])));
  }

  private isFree(stem: string): boolean {
    const rivals = ALL_SUFFIXES.flatMap((suffix) => possibleStems(stem + suffix));
    return !this.blocked.has(fold(stem)) && !rivals.some((rival) => this.taken.has(rival));
  }

  private numbered(wish: string): string {
    let number = this.lastNumber.get(wish) ?? 2;
    while (!this.isFree(`${wish}~${number}`)) number++;
    this.lastNumber.set(wish, number);
    return `${wish}~${number}`;
  }
}
