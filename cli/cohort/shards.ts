import { STATE, type OutputFolder } from '../../library/results/output-folder.ts';
import { InputError } from '../../src/errors.ts';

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

/** @param position Counted from 0. Without shards, a run has every input. */
export function isInShard(position: number, { index, count }: Shard = { index: 1, count: 1 }): boolean {
  return position % count === index - 1;
}

export function shardTable({ index, count }: Shard): string {
  return `results.shard-${index}-of-${count}.csv`;
}

/**
 * Notes that a shard has started. The function returned notes that it has finished.
 * @param run The same for all shards with the same inputs and options.
 */
export function startShard(folder: OutputFolder, shard: Shard, run: string): () => void {
  const startedAt = Date.now();
  const save = (isFinished: boolean): void => {
    const receipt: Receipt = { ...shard, run, startedAt, isFinished };
    folder.writeRecord(`${RECEIPTS}/${shard.index}-of-${shard.count}.json`, JSON.stringify(receipt));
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
  return folder.records(RECEIPTS).flatMap((name) => folder.readRecord<Receipt>(`${RECEIPTS}/${name}.json`) ?? []);
}
