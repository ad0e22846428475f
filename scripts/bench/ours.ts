import path from 'node:path';
import { openPhotograph } from '../../library/files.ts';
import { loadNetwork } from '../../library/load-network.ts';
import { resolveModel } from '../../library/model.ts';
import { PACKAGE_ROOT } from '../../library/package-root.ts';
import { prepare } from '../../src/inference/prediction.ts';
import { median, sum } from '../../src/statistics.ts';
import { markdownTable } from '../generated-docs.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { COST_HEADINGS, costCells, timed, type Cost } from './timed.ts';

export interface Sample {
  title: string;
  file: string;
}

type Stages = Record<string, [wall: number, cpu: number]>;

const RUNS = 5;
const PAIRS = 21;

export function timeSegment(input: string, ...options: string[]): Cost {
  return timed([
    process.execPath,
    path.join(PACKAGE_ROOT, 'bin/tffm.js'),
    'segment',
    input,
    '--out',
    scratchFolder(),
    ...options,
  ]);
}

export function commandTable(samples: Sample[]): string {
  return markdownTable(
    ['Photograph', ...COST_HEADINGS],
    samples.map(({ title, file }) => [title, ...costCells(timeSegment(file))]),
  );
}

export function libraryTable(samples: Sample[]): string {
  const results = samples.map(({ file }) => {
    const { stdout, peakMegabytes } = timed([
      process.execPath,
      path.join(import.meta.dirname, 'library.js'),
      file,
      String(RUNS),
    ]);
    return { runs: JSON.parse(stdout) as Stages[], peakMegabytes };
  });
  const stages = Object.keys(results[0].runs[0]);
  const row = (title: string, names: string[]): string[] => [
    title,
    ...results.map(({ runs }) => {
      const [wall, cpu] = [0, 1].map((clock) => median(runs.map((run) => sum(names.map((name) => run[name][clock])))));
      return `${wall.toFixed(0)} (${cpu.toFixed(0)})`;
    }),
  ];
  return markdownTable(
    ['Stage: wall (CPU), ms', ...samples.map(({ title }) => title)],
    [
      ...stages.map((stage) => row(stage, [stage])),
      row('**all**', stages),
      row('**repair, graph, metrics and measurements**', ['repair', 'graph and metrics', 'measurements']),
      ['peak memory (MB)', ...results.map(({ peakMegabytes }) => peakMegabytes.toFixed(0))],
    ],
  );
}

/** The two networks take turns on one thread, so that a change in the machine's load falls on both. */
export async function networksTable(file: string): Promise<string> {
  const networks = await Promise.all(['tffm', 'baseline'].map((name) => loadNetwork(resolveModel(name).file, 1)));
  const { rgb } = prepare((await openPhotograph(file)).image, networks[0].side);
  const times: number[][] = [[], []];
  for (let pair = 0; pair <= PAIRS; pair++) {
    for (const [i, network] of networks.entries()) {
      const before = process.cpuUsage();
      await network.run(rgb);
      const { user, system } = process.cpuUsage(before);
      if (pair > 0) times[i].push((user + system) / 1000);
    }
  }
  const [tffm, baseline] = times.map(median);
  return markdownTable(
    ['TFFM, CPU (ms)', 'Baseline, CPU (ms)', "TFFM's cost"],
    [[tffm.toFixed(0), baseline.toFixed(0), `${(100 * (tffm / baseline - 1)).toFixed(0)}%`]],
  );
}
