import CopyPlugin from 'copy-webpack-plugin';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const at = (...parts) => path.join(import.meta.dirname, ...parts);

const bundle = (config) => ({
  mode: 'production',
  context: import.meta.dirname,
  devtool: false,
  performance: false,
  // With a mock __filename, the codecs would look for their WebAssembly at the site's root.
  node: false,
  resolve: {
    // The codecs and dicom-parser name Node's modules in branches that a browser never takes.
    fallback: { fs: false, path: false, zlib: false, crypto: false },
  },
  module: {
    rules: [
      { test: /\.tsx?$/, loader: 'swc-loader', options: { jsc: { target: 'es2022' } } },
      { test: /\.css$/, type: 'asset/source' },
    ],
  },
  ...config,
});

const ohifPackage = (folder) =>
  bundle({
    entry: at(folder, 'src', 'index.ts'),
    externals: ['react', '@ohif/core', 'i18next'],
    output: {
      path: at(folder, 'dist'),
      filename: 'index.umd.js',
      library: { name: require(at(folder, 'package.json')).name, type: 'umd' },
      globalObject: 'globalThis',
      publicPath: '',
      clean: true,
    },
  });

const CODECS = ['charls/decodewasm', 'libjpeg-turbo-8bit/decodewasm', 'openjpeg/decodewasm', 'openjph/wasm'];
const ORT_FILES = 'node_modules/onnxruntime-web/dist/{ort.{wasm,webgpu}.min,ort-wasm-simd-threaded{,.asyncify}}';

/** The worker and all that it loads. OHIF's build copies an extension's public/ into its site. */
const worker = bundle({
  target: 'webworker',
  entry: at('extension/src/worker/index.ts'),
  output: { path: at('extension/public/tffm'), filename: 'worker.js', clean: true },
  plugins: [
    new CopyPlugin({
      patterns: [
        ...CODECS.map((codec) => ({ from: require.resolve(`@cornerstonejs/codec-${codec}`) })),
        { from: 'models/*.onnx', to: '[name][ext]' },
        { from: `${ORT_FILES}.wasm`, to: '[name][ext]' },
        // Many web servers give .mjs the wrong media type.
        { from: `${ORT_FILES}.mjs`, to: '[name].js', info: { minimized: true } },
      ],
    }),
  ],
});

const launcher = bundle({
  entry: at('extension/site/launcher.ts'),
  output: { path: at('dist/launcher'), filename: 'app-config.js', publicPath: '' },
});

export default [ohifPackage('extension'), ohifPackage('modes/retinal-vessels'), worker, launcher];
