import { InvalidArgumentError, type Command } from 'commander';
import type { AddressInfo } from 'node:net';
import { InputError } from '../../src/errors.ts';
import { RESEARCH_NOTICE } from '../../src/product.ts';
import { reportLeftOut } from '../terminal/left-out.ts';

const DEFAULT_PORT = 3000;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

export function addViewCommand(program: Command): void {
  program
    .command('view')
    .description('serve the OHIF viewer on this computer')
    .argument('[folder]', 'photographs to list as studies')
    .option('--pacs <url>', 'DICOMweb root of an archive; TFFM_PACS_AUTHORIZATION gives its Authorization header')
    .option('--port <number>', `port on 127.0.0.1 (default: ${DEFAULT_PORT}, or any free one)`, parsePort)
    .action(view);
}

async function view(
  folderPath: string | undefined,
  { pacs: url, port }: { pacs?: string; port?: number },
): Promise<void> {
  if (folderPath && url) throw new InputError('Give a folder or --pacs, not both.');
  const [{ PhotographFolder }, { startViewer }] = await Promise.all([
    import('./photograph-folder.ts'),
    import('./server.ts'),
  ]);
  const folder = folderPath === undefined ? undefined : new PhotographFolder(folderPath);
  if (folder) {
    const { listing, others } = await folder.list();
    reportLeftOut([...listing.refused, ...others]);
    if (listing.files.length === 0) throw new InputError(`${folderPath} holds no DICOM or other photograph.`);
  }

  const options = { folder, pacs: url ? { url, authorization: process.env.TFFM_PACS_AUTHORIZATION } : undefined };
  const server = await startViewer({ ...options, port: port ?? DEFAULT_PORT }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    if (port !== undefined) throw new InputError(`Port ${port} is in use.`);
    return startViewer({ ...options, port: 0 });
  });
  console.log(`${RESEARCH_NOTICE}\nViewer: http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}
