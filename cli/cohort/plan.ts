import { listFolder } from '../../library/folders.ts';
import { doneFrames, type Entry, type Request } from '../../library/results/entry.ts';
import { keyOf } from '../../library/results/fingerprint.ts';
import type { Input } from '../../library/results/inputs.ts';
import { describeDifference, isAlike } from '../../library/results/method.ts';
import { Stems } from '../../library/results/names.ts';
import type { OutputFolder } from '../../library/results/output-folder.ts';
import { InputError } from '../../src/errors.ts';
import { Matcher, type Known, type Match } from './matching.ts';
import { isInShard, type Shard } from './shards.ts';

/** One input's work. */
export interface Job<Measuring = object> extends Request<Measuring>, Input, Pick<Entry, 'stamp'> {
  formerStem?: string;
}

export interface Plan {
  jobs: Job[];
  /** The inputs that are done already, wherever they are now. */
  done: Job[];
  /** Entries with no result to lose, of inputs that are gone or have another entry. */
  dropped: Known[];
  /** The inputs that are the same picture at the same path as another. */
  copies: number;
  /** Says which earlier results give way to unlike ones. */
  remaking?: string;
}

export interface Scope {
  shard?: Shard;
  /** Whether unlike results of inputs that were not given may be made again. */
  redo?: boolean;
}

/** Decides where each input's outputs go, and which inputs an earlier run has done already. It changes nothing. */
export function planRun(folder: OutputFolder, given: Input[], request: Request, { shard, redo }: Scope): Plan {
  // Files before entries: another shard saves an entry before its files, so none of them passes for a stranger's.
  const stems = new Stems();
  for (const file of listFolder(folder.root).files) stems.avoidFile(file);
  const all = folder
    .entries()
    .map(({ rows, ...entry }): Known => ({ ...entry, hasResults: doneFrames({ rows }).length > 0 }))
    .toArray();
  for (const { stem } of all) stems.take(stem);
  const entries = all.filter(({ command }) => command === request.command);

  const matcher = new Matcher(entries, (entry) => folder.outputsThatAre('theirs', entry).length > 0);
  const inputs = matcher.withoutCopies(given);
  const matches = matcher.match(inputs);
  const claimed = new Set(matches.values().map(({ entry }) => entry));
  const covered = claimed.union(new Set(matches.values().map(({ former }) => former)));
  const others = entries.filter((entry) => !covered.has(entry));
  const isUnlike = ({ hasResults, method }: Known): boolean => hasResults && !isAlike(method, request.method);
  const stragglers = others.filter(isUnlike);
  if (stragglers.length > 0) requireRedo(stragglers, request, redo, (entry) => matcher.isAtHand(entry));

  const fresh = inputs.filter((input) => !matches.get(input)?.entry);
  const newStems = new Map(stems.grant(fresh.map(({ stem }) => stem)).map((stem, i) => [fresh[i], stem]));
  const share = [...matches].filter((_, i) => isInShard(i, shard));
  for (const entry of stragglers) {
    // By its name, since the other shards shorten this list as they go.
    if (!isInShard(parseInt(keyOf(entry.stem).slice(0, 8), 16), shard)) continue;
    share.push([{ file: entry.file, label: entry.file, stem: entry.stem }, { entry }]);
  }

  const files = new Set(inputs.map(({ file }) => file));
  const isDropped = ({ hasResults, file }: Known): boolean =>
    !hasResults && (files.has(file) || !matcher.stampOf(file));
  const plan: Plan = {
    jobs: [],
    done: [],
    dropped: shard ? [] : others.filter(isDropped),
    copies: given.length - inputs.length,
  };
  for (const [input, match] of share) {
    const { entry, former } = match;
    const job: Job = {
      ...input,
      ...withEarlierWishes(request, match),
      stem: entry?.stem ?? newStems.get(input) ?? input.stem,
      stamp: matcher.stampOf(input.file),
      formerStem: former && !claimed.has(former) ? former.stem : undefined,
    };
    const isDone = isUpToDate(folder, match, job);
    const endangered = !isDone && Object.keys(entry?.outputs ?? {}).find((name) => files.has(folder.pathOf(name)));
    if (endangered)
      throw new InputError(`${input.label} would overwrite the input ${endangered}. Choose another --out.`);
    (isDone ? plan.done : plan.jobs).push(job);
  }

  const unlike = entries.filter(isUnlike);
  if (unlike.length > 0) {
    const difference = describeDifference(request.method, unlike[0].method);
    plan.remaking = `Making ${unlike.length} earlier results again, with ${difference}.`;
  }
  return plan;
}

function requireRedo(unlike: Known[], { method }: Request, redo = false, isAtHand: (entry: Known) => boolean): void {
  const objection =
    `This run uses ${describeDifference(method, unlike[0].method)}, which made ${unlike.length} other results ` +
    'in this folder. One table cannot hold both.';
  if (!redo) throw new InputError(`${objection} Add --redo to make those again, or choose another --out.`);
  const lost = unlike.find((entry) => !isAtHand(entry));
  if (!lost) return;
  throw new InputError(
    `${objection} They cannot all be made again, since ${lost.file} is gone or has changed. ` +
      'Give their inputs too, or choose another --out.',
  );
}

/** Formats and measurements that were asked for earlier are made again, so that none is lost and none is stale. */
function withEarlierWishes(request: Request, { entry, former }: Match): Request {
  return {
    ...request,
    formats: [...new Set([request, entry, former].flatMap((one) => one?.formats ?? []))],
    measuring: request.measuring ?? former?.measuring ?? entry?.measuring,
  };
}

function isUpToDate(folder: OutputFolder, { entry, isSameContent }: Match, job: Job): boolean {
  return (
    entry?.status === 'done' &&
    isSameContent === true &&
    isAlike(entry.method, job.method) &&
    keyOf(entry.measuring) === keyOf(job.measuring) &&
    job.formats.every((format) => entry.formats.includes(format)) &&
    folder.outputsThatAre('missing', entry).length === 0
  );
}
