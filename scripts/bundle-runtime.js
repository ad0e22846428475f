// Copies onnxruntime-node's CPU runtime to where dist/node finds it first.
// As a dependency, its install script would download CUDA from outside npm on our users' machines.
const fs = require('node:fs');
const path = require('node:path');

const source = path.dirname(require.resolve('onnxruntime-node/package.json'));
const target = path.join(__dirname, '../dist/node_modules/onnxruntime-node');
const { name, version, license, author, repository, main } = require('onnxruntime-node/package.json');
const binaries = process.env.TFFM_ALL_PLATFORMS ? 'bin' : `bin/napi-v6/${process.platform}/${process.arch}`;

const manifest = path.join(target, 'package.json');
if (!fs.existsSync(manifest) || require(manifest).version !== version)
  fs.rmSync(target, { recursive: true, force: true });
for (const part of ['README.md', 'dist', binaries]) {
  // A running tffm has the library mapped, so files of the same version are left alone.
  fs.cpSync(path.join(source, part), path.join(target, part), { recursive: true, force: false });
}
fs.writeFileSync(manifest, JSON.stringify({ name, version, license, author, repository, main }));
