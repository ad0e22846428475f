import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PACKAGE_ROOT } from '../library/package-root.ts';

export function markdownTable(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Replaces what lies between `<!-- NAME -->` and `<!-- /NAME -->` in a page under docs/. */
export function fillPage(page: string, blocks: Record<string, string>): void {
  const file = path.join(PACKAGE_ROOT, 'docs', page);
  let text = readFileSync(file, 'utf8');
  for (const [name, block] of Object.entries(blocks)) {
    const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    const [from, to] = [text.indexOf(open), text.indexOf(close)];
    if (from < 0 || to < from) throw new Error(`${file} has no place for ${name}.`);
    text = `${text.slice(0, from)}${open}\n\n${block}\n\n${text.slice(to)}`;
  }
  writeFileSync(file, text);
}
