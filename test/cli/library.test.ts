import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { InputError, openMasks, openPhotograph } from '../../library/index.ts';
import { ROOT } from '../support/programs.ts';

test('the first example in docs/library.md runs on the built package', () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(path.join(ROOT, 'docs/library.md'), 'utf8'))!;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', example], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/^AVR 0\.[6-9]\d*\n$/);
});

test('a missing file is an InputError', async () => {
  for (const open of [openPhotograph, openMasks]) await expect(open('missing.png')).rejects.toThrow(InputError);
});
