import path from 'node:path';
import type { LeftOut } from '../../library/folders.ts';
import { printable } from './progress.ts';
const NAMED_OF_A_KIND = 10;

/** Names every kind of file that was left out. A thousand sidecar files cannot hide the one HEIC among them. */
export function reportLeftOut(leftOut: LeftOut[]): void {
  const kinds = Map.groupBy(leftOut, ({ name, reason }) => `${path.extname(name).toLowerCase()} ${reason}`);
  for (const kind of kinds.values()) {
    const names = kind.slice(0, NAMED_OF_A_KIND).map(({ name }) => name);
    const more = kind.length > names.length ? ` and ${kind.length - names.length} more` : '';
    console.error(printable(`Left out ${names.join(', ')}${more}: ${kind[0].reason}`));
  }
}
