import { spawnSync } from 'node:child_process';
import { sum } from '../../src/statistics.ts';

export interface Cost {
  /** Seconds. */
  wall: number;
  /** Seconds, on all cores together. */
  cpu: number;
  /** Of the largest process. */
  peakMegabytes: number;
}

/** Runs a program under GNU time, so that ours and the peers are measured alike, start-up included. */
export function timed(command: string[], cwd?: string): Cost & { stdout: string } {
  const { status, stdout, stderr, error } = spawnSync('time', ['-f', '\n%e %U %S %M', ...command], {
    cwd,
    encoding: 'utf8',
  });
  if (error) throw new Error('The benchmark needs GNU time: apt-get install time', { cause: error });
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  const [wall, user, system, kilobytes] = stderr.trim().split(/\s/).slice(-4).map(Number);
  return { wall, cpu: user + system, peakMegabytes: (kilobytes * 1024) / 1e6, stdout };
}

export function perPhotograph(costs: Cost[], photographs: number): Cost {
  return {
    wall: sum(costs.map(({ wall }) => wall)) / photographs,
    cpu: sum(costs.map(({ cpu }) => cpu)) / photographs,
    peakMegabytes: Math.max(...costs.map(({ peakMegabytes }) => peakMegabytes)),
  };
}

export const COST_HEADINGS = ['Wall (s)', 'CPU (s)', 'Peak memory (MB)'];

export function costCells({ wall, cpu, peakMegabytes }: Cost): string[] {
  return [wall.toFixed(2), cpu.toFixed(2), peakMegabytes.toFixed(0)];
}
