import type { Request, RequestHandler, Response } from 'express';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../src/errors.ts';

export interface Pacs {
  /** The DICOMweb root. */
  url: string;
  /** The value of the Authorization header. */
  authorization?: string;
}

const STUDIES = /^\/studies(\/[\w.,-]+)*\/?$/;
// Cookies are not among them: those on localhost belong to other programs.
const REQUEST_HEADERS = ['accept', 'content-type'];
const RESPONSE_HEADERS = ['content-type', 'warning', 'www-authenticate'];
const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_REDIRECTS = 5;

/** Passes QIDO-RS, WADO-RS and STOW-RS on to one archive. The page needs no CORS there, and never sees the credentials. */
export function pacsProxy(pacs: Pacs): RequestHandler {
  const target = URL.parse(pacs.url);
  if (!target || !/^https?:$/.test(target.protocol)) throw new InputError('--pacs needs an http or https address.');
  const login = target.username && `${decodeURIComponent(target.username)}:${decodeURIComponent(target.password)}`;
  const authorization = login ? `Basic ${Buffer.from(login).toString('base64')}` : pacs.authorization;
  const root = target.origin + target.pathname.replace(/\/$/, '');

  return async (request, response) => {
    const isDicomweb =
      STUDIES.test(request.path) && !request.path.includes('..') && ['GET', 'POST'].includes(request.method);
    if (!isDicomweb) return void response.sendStatus(404);
    // Orthanc does not decode the commas between the tags of `includefield`, which OHIF encodes.
    const route = request.url.replace(/\bincludefield=[^&]*/g, (fields) => fields.replaceAll('%2C', ','));
    try {
      await forward(request, response, new URL(root + route), authorization ?? request.headers.authorization);
    } catch (error) {
      const message = error instanceof InputError ? error.message : 'The connection to the archive was cut off.';
      if (response.headersSent) response.destroy();
      else response.status(502).type('text').send(message);
    }
  };
}

/** Follows redirects here, since the page may reach no other host. */
async function forward(request: Request, response: Response, start: URL, authorization?: string): Promise<void> {
  const pageLeft = new AbortController();
  response.once('close', () => pageLeft.abort());
  const { method } = request;
  const body = method === 'POST' ? await buffer(request) : undefined;
  let url = start;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const isArchive = isSameServer(start, url);
    if (body && !isArchive) {
      throw new InputError(`The archive redirects to ${url.origin}. To store there, give that address to --pacs.`);
    }
    const headers = new Headers(isArchive && authorization ? { authorization } : {});
    for (const name of REQUEST_HEADERS) if (request.get(name)) headers.set(name, request.get(name) as string);
    const answer = await fetch(url, { method, headers, body, redirect: 'manual', signal: pageLeft.signal });
    const location = REDIRECTS.includes(answer.status) && answer.headers.get('location');
    if (location) {
      await answer.body?.cancel();
      url = new URL(location, url);
      continue;
    }
    if (!isArchive && !answer.ok) {
      throw new InputError(`The archive redirects to ${url.origin}, which answers with status ${answer.status}.`);
    }
    response.status(answer.status).setHeader('Cache-Control', 'no-store');
    for (const [name, value] of answer.headers) if (RESPONSE_HEADERS.includes(name)) response.setHeader(name, value);
    // What the archive sends is data for our page, and never a page of our site.
    response.setHeader('Content-Security-Policy', 'sandbox');
    return pipeline(answer.body ?? [], response);
  }
  throw new InputError('The archive redirects without end.');
}

/** The same origin, or the same host moved from HTTP to HTTPS. */
function isSameServer(start: URL, url: URL): boolean {
  const isSecured = start.protocol === 'http:' && url.protocol === 'https:' && url.hostname === start.hostname;
  return url.origin === start.origin || isSecured;
}
