import { readdirSync } from 'node:fs';
import path from 'node:path';
import { markdownTable } from '../generated-docs.ts';
import { scratchFolder } from '../scratch-folder.ts';
import { timeSegment } from './ours.ts';
import { COST_HEADINGS, costCells, perPhotograph, timed, type Cost } from './timed.ts';

const LWNET_MODELS = { 1024: 'experiments/big_wnet_hrf_av_1024', 512: 'experiments/big_wnet_drive_av' };

export function filesIn(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .map((name) => path.resolve(folder, name));
}

/** Each row's time over the first row's. */
function comparison(photographs: string, rows: [string, Cost][]): string {
  const [[, ours]] = rows;
  return markdownTable(
    [`Per photograph, of ${filesIn(photographs).length}`, ...COST_HEADINGS, 'Times ours: wall (CPU)'],
    rows.map(([title, cost]) => [
      title,
      ...costCells(cost),
      `${(cost.wall / ours.wall).toFixed(1)} (${(cost.cpu / ours.cpu).toFixed(1)})`,
    ]),
  );
}

export function lwnetTable(photographs: string, clone: string, python: string): string {
  const files = filesIn(photographs);
  const eachFile = (run: (file: string) => Cost): Cost => perPhotograph(files.map(run), files.length);
  return comparison(photographs, [
    ['`tffm segment`, the folder', perPhotograph([timeSegment(photographs)], files.length)],
    ['`tffm segment`, one call a photograph', eachFile((file) => timeSegment(file))],
    ...Object.entries(LWNET_MODELS).map<[string, Cost]>(([size, model]) => {
      const script = [python, 'predict_one_image_av.py', '--model_path', model, '--im_size', size];
      return [
        `lwnet, ${size} px`,
        eachFile((file) => timed([...script, '--im_path', file, '--result_path', scratchFolder()], clone)),
      ];
    }),
  ]);
}

export function plainPythonTable(photographs: string, modelFolder: string, python: string): string {
  const each = (cost: Cost): Cost => perPhotograph([cost], filesIn(photographs).length);
  return comparison(photographs, [
    ['`tffm segment`', each(timeSegment(photographs))],
    ['`tffm segment --no-repair`', each(timeSegment(photographs, '--no-repair'))],
    [
      'Plain Python',
      each(timed([python, path.join(import.meta.dirname, 'plain.py'), modelFolder, photographs, scratchFolder()])),
    ],
  ]);
}
