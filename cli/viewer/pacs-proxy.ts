import type { RequestHandler } from 'express';
import { createProxyMiddleware } from 'http-proxy-middleware';
import { InputError } from '../../src/errors';

export interface Pacs {
  /** The DICOMweb root. */
  url: string;
  /** The value of the Authorization header. */
  authorization?: string;
}

const STUDIES = /^\/studies(\/[\w.,-]+)*\/?$/;

/** Passes QIDO-RS, WADO-RS and STOW-RS on to one archive. The page needs no CORS there, and never sees the credentials. */
export function pacsProxy(pacs: Pacs): RequestHandler {
  const target = URL.canParse(pacs.url) ? new URL(pacs.url) : undefined;
  if (!target || !/^https?:$/.test(target.protocol)) throw new InputError('--pacs needs an http or https address.');
  const login = target.username && `${decodeURIComponent(target.username)}:${decodeURIComponent(target.password)}`;
  const authorization = login ? `Basic ${Buffer.from(login).toString('base64')}` : pacs.authorization;

  const proxy = createProxyMiddleware({
    target: target.origin + target.pathname.replace(/\/$/, ''),
    changeOrigin: true,
    on: {
      proxyReq(request) {
        // Cookies on localhost belong to other programs.
        request.removeHeader('cookie');
        if (authorization) request.setHeader('authorization', authorization);
      },
      proxyRes(answer, _, response) {
        delete answer.headers['set-cookie'];
        answer.on('error', () => response.destroy());
      },
      error(_, __, response) {
        if ('writeHead' in response && !response.headersSent)
          response.writeHead(502).end('The archive did not answer.');
        else response.destroy();
      },
    },
  });
  return (request, response, next) => {
    const isDicomweb =
      STUDIES.test(request.path) && !request.path.includes('..') && ['GET', 'POST'].includes(request.method);
    if (isDicomweb) void proxy(request, response, next);
    else response.sendStatus(404);
  };
}
