import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../src/errors';
import { listFiles, type Input } from './inputs';
import { familyOf, fold, possibleStems, Stems } from './names';
import type { Entry, OutputFolder } from './output-folder';

/** One input's work. */
export interface Job extends Pick<Entry, 'stem' | 'file' | 'version'>, Request {
  label: string;
  /** Files of an earlier or a killed run, which this job replaces. */
  leftovers: string[];
}

export type Request = Pick<Entry, 'command' | 'settings' | 'formats'>;

type Claim = Omit<Entry, 'rows'>;

/** Decides where each input's outputs go, and which inputs an earlier run has done already. */
export class Planner {
  private readonly filesByStem = new Map<string, string[]>();
  private readonly recorded = new Map<string, string>();
  private readonly stems = new Stems();

  constructor(private readonly folder: OutputFolder) {
    // Files before entries: another shard saves an entry before its files, so none of them passes for a stranger's.
    for (const file of listFiles(folder.root)) {
      this.stems.avoidFile(file);
      for (const stem of possibleStems(file)) this.filesByStem.set(stem, [...(this.filesByStem.get(stem) ?? []), file]);
    }
    for (const stem of folder.stems()) this.recorded.set(fold(stem), this.stems.take(stem));
  }

  /** Whether we wrote this file. It matters when the outputs lie among the inputs. */
  isOutput(file: string): boolean {
    const name = this.nameBelowFolder(file);
    return possibleStems(name).some((folded) => {
      const stem = this.recorded.get(folded);
      const entry = stem === undefined ? undefined : this.folder.entry(stem);
      return entry?.status === 'unfinished' || (entry && this.folder.isIntact(name, entry));
    });
  }

  /** @param share The inputs of this shard. The others count too, so that every shard gives out the same names. */
  plan(inputs: Input[], share: Input[], request: Request): { stems: string[]; jobs: Job[] } {
    const families = new Set(share.map(({ stem }) => familyOf(stem)));
    const relatives = inputs.filter(({ stem }) => families.has(familyOf(stem)));
    const claims = this.claimsOf(relatives, families, request);
    const fresh = relatives.filter((input) => !claims.has(input));
    const granted = this.stems.grant(fresh.map(({ stem }) => stem));
    const newStems = new Map(fresh.map((input, i) => [input, granted[i]]));
    const inputNames = new Set(inputs.map(({ file }) => this.nameBelowFolder(file)));

    const stems: string[] = [];
    const jobs: Job[] = [];
    for (const input of share) {
      const { file, label } = input;
      const claim = claims.get(input);
      const stem = claim?.stem ?? newStems.get(input) ?? input.stem;
      const version = versionOf(file);
      stems.push(stem);
      if (claim && this.isUpToDate(claim, file, version, request)) continue;
      const leftovers = this.filesByStem.get(fold(stem)) ?? [];
      const endangered = leftovers.find((name) => inputNames.has(name));
      if (endangered) throw new InputError(`${label} would overwrite the input ${endangered}. Choose another --out.`);
      // Formats asked for earlier are made again, so that none is lost and none is stale.
      const formats = [...new Set([...request.formats, ...(claim?.formats ?? [])])];
      jobs.push({ ...request, stem, file, label, version, formats, leftovers });
    }
    return { stems, jobs };
  }

  /** The entry that each input already has, also if the input has been moved since. */
  private claimsOf(inputs: Input[], families: Set<string>, { command }: Request): Map<Input, Claim> {
    const byFile = new Map<string, Claim>();
    const moved = new Map<string, Claim>();
    for (const stem of this.recorded.values()) {
      if (!families.has(familyOf(stem))) continue;
      const claim = { ...this.folder.entry(stem), rows: undefined };
      if (claim.command !== command) continue;
      byFile.set(claim.file, claim);
      if (!existsSync(claim.file)) moved.set(`${familyOf(stem)} ${claim.version}`, claim);
    }
    const claims = new Map<Input, Claim>();
    const used = new Set<Claim>();
    const assign = (find: (input: Input) => Claim | undefined): void => {
      for (const input of inputs) {
        const claim = claims.has(input) ? undefined : find(input);
        if (!claim || used.has(claim)) continue;
        claims.set(input, claim);
        used.add(claim);
      }
    };
    assign(({ file }) => byFile.get(file));
    if (moved.size > 0) assign(({ file, stem }) => moved.get(`${familyOf(stem)} ${versionOf(file)}`));
    return claims;
  }

  private isUpToDate(claim: Claim, file: string, version: string, { settings, formats }: Request): boolean {
    return (
      claim.status === 'done' &&
      claim.file === file &&
      claim.version === version &&
      claim.settings === settings &&
      formats.every((format) => claim.formats.includes(format)) &&
      Object.keys(claim.outputs).every((name) => this.folder.isIntact(name, claim))
    );
  }

  private nameBelowFolder(file: string): string {
    return path.relative(this.folder.root, file).replaceAll(path.sep, '/');
  }
}

function versionOf(file: string): string {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(file);
    return `${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}
