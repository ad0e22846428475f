// Times the viewer, the command line and the library, and puts the tables in docs/performance.md.
import { program } from 'commander';
import { availableParallelism, cpus, loadavg } from 'node:os';
import path from 'node:path';
import sharp from 'sharp';
import { listOf } from '../cli/commands/parse.ts';
import { PACKAGE_ROOT } from '../library/package-root.ts';
import { commandTable, libraryTable, networksTable, type Sample } from './bench/ours.ts';
import { filesIn, lwnetTable, plainPythonTable } from './bench/peers.ts';
import { viewerTable } from './bench/viewer.ts';
import { fillPage } from './generated-docs.ts';
import { scratchFolder } from './scratch-folder.ts';

const TABLES = ['command', 'library', 'networks', 'lwnet', 'plain-python', 'viewer'] as const;

program
  .name('npm run bench --')
  .argument(
    '[FOLDER]',
    'holds images/DRIVE, images/HRF and images/LES; without it, the sample is resized and docs stay as they are',
  )
  .option('--lwnet <DIR>', 'a clone of agaldran/lwnet, to compare with on HRF')
  .option('--plain <DIR>', 'the untuned tffm.onnx and photograph.py, to compare with on LES')
  .option('--python <PROGRAM>', 'the Python that runs those two', 'python3')
  .option('--only <LIST>', `some of ${TABLES.join(',')}`, listOf(TABLES))
  .parse();
const folder = program.args.at(0);
const { lwnet, plain, python, only } = program.opts<{
  lwnet?: string;
  plain?: string;
  python: string;
  only?: string[];
}>();
if ((lwnet ?? plain) && !folder) program.error('The comparisons need FOLDER.');

const set = (name: string): string => path.join(folder ?? '', 'images', name);

async function resized(source: string, megapixels: number): Promise<Sample> {
  const { width, height } = await sharp(source).metadata();
  const file = path.join(scratchFolder(), 'photograph.jpg');
  await sharp(source)
    .resize(Math.round(Math.sqrt((megapixels * 1e6 * width) / height)))
    .jpeg({ quality: 92 })
    .toFile(file);
  return { title: `${megapixels} MP`, file };
}

async function samplesToTime(): Promise<Sample[]> {
  if (!folder)
    return Promise.all([0.3, 8, 50].map((size) => resized(path.join(PACKAGE_ROOT, 'samples/retina.jpg'), size)));
  const [[drive], [hrf]] = [filesIn(set('DRIVE')), filesIn(set('HRF'))];
  return [
    { title: 'DRIVE, 0.3 MP', file: drive },
    { title: 'HRF, 8 MP', file: hrf },
    { ...(await resized(hrf, 50)), title: 'HRF enlarged, 50 MP' },
  ];
}

async function main(): Promise<void> {
  const samples = await samplesToTime();
  const makers: Record<(typeof TABLES)[number], () => string | undefined | Promise<string>> = {
    command: () => commandTable(samples),
    library: () => libraryTable(samples),
    networks: () => networksTable(samples[0].file),
    viewer: () => viewerTable(samples, plain && path.join(plain, 'tffm.onnx')),
    lwnet: () => lwnet && lwnetTable(set('HRF'), lwnet, python),
    'plain-python': () => plain && plainPythonTable(set('LES'), plain, python),
  };
  for (const name of TABLES.filter((table) => !only || only.includes(table))) {
    const table = await makers[name]();
    if (!table) continue;
    const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`;
    const block = `${table}\n\n${machine}; load average ${loadavg()[0].toFixed(1)}.`;
    console.log(`${block}\n`);
    if (folder) fillPage('performance.md', { [name]: block });
  }
}

void main();
