import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { InputError } from '../../src/errors';
import { listFiles, type Input } from './inputs';
import { STATE, type OutputFolder } from './output-folder';

export interface Shard {
  /** Counted from 1. */
  index: number;
  count: number;
}

/** Left by each shard, so that `merge` can tell that the shards are all there and belong together. */
interface Receipt extends Shard {
  run: string;
  startedAt: number;
  isFinished: boolean;
}

const RECEIPTS = `${STATE}/shards`;

export function shareOf(inputs: Input[], { index, count }: Shard): Input[] {
  return inputs.filter((_, i) => i % count === index - 1);
}

export function shardTable({ index, count }: Shard): string {
  return `results.shard-${index}-of-${count}.csv`;
}

/** Notes that a shard has started. The function returned notes that it has finished. */
export function startShard(folder: OutputFolder, shard: Shard, inputs: Input[], request: object): () => void {
  const run = createHash('sha256')
    .update(JSON.stringify([shard.count, request, inputs.map(({ stem }) => stem)]))
    .digest('hex');
  const startedAt = Date.now();
  const save = (isFinished: boolean): void => {
    const receipt: Receipt = { ...shard, run, startedAt, isFinished };
    folder.write(`${RECEIPTS}/${shard.index}-of-${shard.count}.json`, JSON.stringify(receipt));
  };
  save(false);
  return () => save(true);
}

/** Throws unless every shard of the latest sharded run has finished, on the same inputs with the same options. */
export function requireAllShards(folders: OutputFolder[]): void {
  const receipts = folders.flatMap(receiptsIn).sort((a, b) => a.startedAt - b.startedAt);
  const latest = receipts.at(-1);
  if (!latest) return;
  const finished = new Set(
    receipts.filter(({ run, isFinished }) => isFinished && run === latest.run).map(({ index }) => index),
  );
  const missing = Array.from({ length: latest.count }, (_, i) => i + 1).filter((index) => !finished.has(index));
  if (missing.length > 0) {
    throw new InputError(
      `Of ${latest.count} shards, these have not finished with the same inputs and options as shard ${latest.index}: ` +
        `${missing.join(',')}. Run them again, or merge what there is with --partial.`,
    );
  }
}

function receiptsIn(folder: OutputFolder): Receipt[] {
  if (!existsSync(folder.pathOf(RECEIPTS))) return [];
  return listFiles(folder.pathOf(RECEIPTS))
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(folder.pathOf(`${RECEIPTS}/${name}`), 'utf8')) as Receipt);
}
