import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openMasks } from '../../library/files.ts';
import { diceOf, goldenMasks } from '../support/photographs.ts';
import { ROOT } from '../support/programs.ts';
import { readTable, SAMPLE, scratch, tffm, writeSample } from './run.ts';

describe('an Intel Mac, for which onnxruntime-node has no build', () => {
  const at = scratch();
  const node = (...args: string[]) => spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 150_000 });
  let bundling: ReturnType<typeof node>;

  beforeAll(() => {
    for (const part of ['package.json', 'bin', 'dist/node', 'scripts/bundle-runtime.ts'])
      cpSync(path.join(ROOT, part), at(part), { recursive: true });
    for (const part of ['models', 'node_modules']) symlinkSync(path.join(ROOT, part), at(part));
    writeFileSync(
      at('mac.cjs'),
      "Object.defineProperties(process, { platform: { value: 'darwin' }, arch: { value: 'x64' } })",
    );
    bundling = node('--require', at('mac.cjs'), at('scripts/bundle-runtime.ts'));
  });

  test('builds', () => {
    expect(bundling).toMatchObject({ status: 0, stderr: '' });
    expect(existsSync(at('dist/node_modules/onnxruntime-node/bin'))).toBe(false);
  });

  test('segments on WebAssembly, with threads, and says so', async () => {
    await writeSample(300, at('small.png'));
    const options = ['--out', at('out'), '--no-repair', '--threads', '4', '--format', 'png,json'];
    expect(node(at('bin/tffm.js'), 'segment', SAMPLE, at('small.png'), ...options).status).toBe(0);
    expect(readTable(at('out')).map(({ backend }) => backend)).toEqual(['wasm', 'wasm']);
    expect(JSON.parse(readFileSync(at('out/retina.json'), 'utf8')).provenance.backend).toBe('wasm');
    const [masks, golden] = [await openMasks(at('out/retina.png')), await goldenMasks('tffm')];
    expect(diceOf(masks.artery!, golden.artery!)).toBeGreaterThanOrEqual(0.99);
    expect(diceOf(masks.vein!, golden.vein!)).toBeGreaterThanOrEqual(0.99);
  });

  test('a program that uses the library ends by itself', () => {
    const program = `const { createSegmenter, openPhotograph } = require(process.argv[1]);
      Promise.all([createSegmenter({ threads: 2 }), openPhotograph(process.argv[2])])
        .then(([segmenter, photograph]) => segmenter.segment(photograph))
        .then(({ provenance }) => console.log(provenance.backend));`;
    expect(node('-e', program, at('dist/node/library/index.js'), SAMPLE)).toMatchObject({
      status: 0,
      stdout: 'wasm\n',
    });
  });

  test('elsewhere, the native runtime is used', () => {
    expect(tffm('segment', SAMPLE, '--out', at('native')).status).toBe(0);
    expect(readTable(at('native'))[0].backend).toBe('native');
  });
});
