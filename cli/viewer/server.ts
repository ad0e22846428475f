import express, { type RequestHandler } from 'express';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import path from 'node:path';
import { PACKAGE_ROOT } from '../../library/package-root.ts';
import { pacsProxy, type Pacs } from './pacs-proxy.ts';
import type { PhotographFolder } from './photograph-folder.ts';

export const SITE = path.join(PACKAGE_ROOT, 'dist', 'site');

export interface ViewerOptions {
  /** 0 takes any free port. */
  port: number;
  folder?: PhotographFolder;
  pacs?: Pacs;
}

const HEADERS = {
  // Cross-origin isolation gives WebAssembly its threads.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // The browser itself then refuses any request to another host.
  'Content-Security-Policy': "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
};

/** Another site could reach loopback under its own name (DNS rebinding), or post to it from a page. */
const onlyOurPage: RequestHandler = (request, response, next) => {
  const { host = '', origin } = request.headers;
  const isOurs =
    /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host) && (origin === undefined || origin === `http://${host}`);
  if (isOurs) next();
  else response.status(403).type('text').send('The viewer answers only to its own page on this computer.');
};

export async function startViewer({ port, folder, pacs }: ViewerOptions): Promise<Server> {
  const page = (await readFile(path.join(SITE, 'index.html'), 'utf8')).replace('<base href="./"', '<base href="/"');
  const app = express().disable('x-powered-by').set('env', 'production');
  app.use(onlyOurPage, (_, response, next) => {
    response.set(HEADERS);
    next();
  });
  if (pacs) app.use('/dicomweb', pacsProxy(pacs));
  if (pacs || folder) app.get('/site.json', (_, response) => response.json({ dicomweb: pacs && 'dicomweb' }));
  if (folder) {
    app.get('/photographs.json', async (_, response) => {
      response.set('Cache-Control', 'no-store').json((await folder.list()).listing);
    });
    app.get('/photographs/:number', async (request, response) => {
      const bytes = await folder.read(Number(request.params.number)).catch(() => undefined);
      if (bytes) response.type('application/octet-stream').set('Cache-Control', 'no-store').end(bytes);
      else response.sendStatus(404);
    });
  }
  app.use(express.static(SITE));
  app.get('/{*route}', (request, response, next) => {
    if (request.headers.accept?.includes('text/html') && !path.extname(request.path)) response.type('html').send(page);
    else next();
  });
  const server = app.listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server;
}
