import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const PLATFORM_GLOBALS = [
  'window',
  'document',
  'navigator',
  'self',
  'location',
  'fetch',
  'localStorage',
  'caches',
  'Worker',
  'OffscreenCanvas',
  'createImageBitmap',
  'process',
  'Buffer',
];

/** Each folder of src/ imports only those before it. */
const LAYERS = [
  'image',
  'graph',
  'inference',
  'repair',
  'edit',
  'quality',
  'measure',
  'reading',
  'report',
  'dicom',
  'evaluation',
  'pipeline',
];
const BROWSER_LIBRARIES = ['@ohif/*', '@cornerstonejs/core', '@cornerstonejs/tools', 'react', 'react-*', 'i18next'];
const NOT_IN_CORE = [...BROWSER_LIBRARIES, 'node:*', 'sharp', 'onnxruntime-node', 'onnxruntime-web*'];

const mayNotImport = (files, folders, libraries = []) => ({
  files: [files],
  rules: {
    'no-restricted-imports': ['error', { patterns: [...libraries, ...folders.map((name) => `**/${name}/**`)] }],
  },
});

export default defineConfig(
  { ignores: ['**/dist/', '.cache/', '**/.cache/', 'extension/public/', '**/.venv/'] },
  js.configs.recommended,
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.ts', '**/*.tsx'], extends: [ts.configs.strict] },
  {
    files: ['{src,library,cli,extension,modes,scripts}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/no-floating-promises': 'error', '@typescript-eslint/no-misused-promises': 'error' },
  },
  {
    files: ['test/**/*.ts'],
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or it asserts nothing.',
        },
      ],
    },
  },
  // The core runs alike in a worker and in Node.
  { files: ['src/**/*.ts'], rules: { 'no-restricted-globals': ['error', ...PLATFORM_GLOBALS] } },
  mayNotImport('src/{errors,product,statistics}.ts', LAYERS, NOT_IN_CORE),
  ...LAYERS.map((layer, i) =>
    mayNotImport(`src/${layer}/**/*.ts`, [...LAYERS.slice(i + 1), 'library', 'cli', 'extension'], NOT_IN_CORE),
  ),
  mayNotImport('library/**/*.ts', ['cli', 'extension']),
  mayNotImport('cli/**/*.ts', ['extension']),
  // The store and the workers run without OHIF.
  mayNotImport(
    'extension/src/{store,worker}/**/*.ts',
    ['ohif', 'archive', 'files', 'viewport', 'panel', 'commands'],
    BROWSER_LIBRARIES,
  ),
);
