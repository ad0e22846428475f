// Copies the CPU runtimes to where dist/node finds them first. As dependencies, onnxruntime-node would
// download CUDA from outside npm on our users' machines, and onnxruntime-web would bring ten times what we use.
import fs from 'node:fs';
import path from 'node:path';

const ROOT = path.join(import.meta.dirname, '..');

const readManifest = (file: string): Record<string, unknown> => JSON.parse(fs.readFileSync(file, 'utf8'));

function bundle(name: string, parts: string[]): void {
  const [source, target] = ['node_modules', 'dist/node_modules'].map((folder) => path.join(ROOT, folder, name));
  const { version, license, author, repository, main } = readManifest(path.join(source, 'package.json'));
  const manifest = path.join(target, 'package.json');
  if (!fs.existsSync(manifest) || readManifest(manifest).version !== version)
    fs.rmSync(target, { recursive: true, force: true });
  for (const part of ['README.md', ...parts]) {
    // A running tffm has the library mapped, so files of the same version are left alone.
    fs.cpSync(path.join(source, part), path.join(target, part), { recursive: true, force: false });
  }
  fs.writeFileSync(manifest, JSON.stringify({ name, version, license, author, repository, main }));
}

const binaries = process.env.TFFM_ALL_PLATFORMS ? 'bin' : `bin/napi-v6/${process.platform}/${process.arch}`;
const hasBinaries = fs.existsSync(path.join(ROOT, 'node_modules/onnxruntime-node', binaries));

bundle('onnxruntime-node', hasBinaries ? ['dist', binaries] : ['dist']);
bundle('onnxruntime-web', [
  'dist/ort.node.min.js',
  'dist/ort-wasm-simd-threaded.mjs',
  'dist/ort-wasm-simd-threaded.wasm',
]);
