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

export default defineConfig(
  { ignores: ['**/dist/', '.cache/', '**/.cache/', 'extension/public/', '**/.venv/'] },
  js.configs.recommended,
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.ts', '**/*.tsx'], extends: [ts.configs.strict] },
  {
    files: ['{src,cli,extension,modes,scripts}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/no-floating-promises': 'error', '@typescript-eslint/no-misused-promises': 'error' },
  },
  { files: ['test/**/*.ts'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    // The core runs alike in a worker and in Node.
    files: ['src/**/*.ts'],
    rules: {
      'no-restricted-globals': ['error', ...PLATFORM_GLOBALS],
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            '@ohif/*',
            '@cornerstonejs/core',
            '@cornerstonejs/tools',
            'react',
            'react-*',
            'node:*',
            'sharp',
            'onnxruntime-node',
            'onnxruntime-web*',
            '**/cli/**',
            '**/extension/**',
          ],
        },
      ],
    },
  },
);
