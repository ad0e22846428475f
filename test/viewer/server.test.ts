import { once } from 'node:events';
import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { scratchFolder } from '../../scripts/scratch-folder.ts';
import type { Listing } from '../../src/pipeline/listing.ts';
import { bytesOf, FIXTURES, SAMPLE } from '../support/photographs.ts';
import { serveViewer, type RunningViewer } from '../support/viewer.ts';

let server: RunningViewer;
const outside = scratchFolder();
const folder = path.join(outside, 'cohort');

async function get(route: string, headers: Record<string, string> = {}) {
  const { hostname, port } = new URL(server.url);
  const [response] = (await once(
    request({ hostname, port, path: route, headers }).end(),
    'response',
  )) as IncomingMessage[];
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

beforeAll(async () => {
  for (const below of ['visit 1', '.Trash']) mkdirSync(path.join(folder, below), { recursive: true });
  copyFileSync(SAMPLE, path.join(folder, '.Trash', 'deleted.jpg'));
  symlinkSync(folder, path.join(folder, 'visit 1', 'loop'));
  copyFileSync(SAMPLE, path.join(folder, 'visit 1', 'Zoë #1.JPG'));
  copyFileSync(path.join(FIXTURES, 'no-meta.dcm'), path.join(folder, 'IM0001'));
  copyFileSync(path.join(FIXTURES, 'refuse-truncated.dcm'), path.join(folder, 'cut.dcm'));
  copyFileSync(SAMPLE, path.join(outside, 'private.jpg'));
  symlinkSync(path.join(outside, 'private.jpg'), path.join(folder, 'link.jpg'));
  writeFileSync(path.join(folder, 'notes.txt'), 'private');
  server = await serveViewer(folder);
});
afterAll(() => server?.process.kill());

test('lists and serves the photographs of the folder, and names what it left out', async () => {
  const { files, refused } = JSON.parse(String((await get('/photographs.json')).body)) as Listing;
  expect(files.map(({ name }) => name)).toEqual(['IM0001', 'visit 1/Zoë #1.JPG']);
  expect(Buffer.compare((await get(`/${files[1].url}`)).body, bytesOf(SAMPLE))).toBe(0);
  expect(refused).toEqual([
    { name: 'cut.dcm', reason: expect.stringContaining('incomplete') },
    { name: 'link.jpg', reason: expect.stringContaining('leaves the folder') },
  ]);
});

test.each([
  '/photographs/2',
  '/photographs/notes.txt',
  '/photographs/..%2Fprivate.jpg',
  '/../../package.json',
  '/dicomweb/studies',
  '/tffm/missing.wasm',
])('does not serve %s', async (route) => {
  expect([403, 404]).toContain((await get(route)).status);
});

test('sees a new file, keeps the addresses of the others, and does not follow a link that takes the place of one', async () => {
  copyFileSync(path.join(FIXTURES, 'rle.dcm'), path.join(folder, 'A new one.dcm'));
  const { files } = JSON.parse(String((await get('/photographs.json')).body)) as Listing;
  expect(files.map(({ url }) => url)).toEqual(['photographs/2', 'photographs/0', 'photographs/1']);
  expect((await get('/photographs/2')).status).toBe(200);
  rmSync(path.join(folder, 'A new one.dcm'));
  symlinkSync(path.join(outside, 'private.jpg'), path.join(folder, 'A new one.dcm'));
  expect((await get('/photographs/2')).status).toBe(404);
});

test('is on loopback, and refuses a foreign Host or Origin', async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await get('/photographs.json', { host: 'elsewhere.example' })).status).toBe(403);
  expect((await get('/photographs.json', { origin: 'http://elsewhere.example' })).status).toBe(403);
  expect((await get('/photographs.json', { host: 'localhost:8080' })).status).toBe(200);
});

test('isolates the page, and lets it reach no other host', async () => {
  expect((await get('/')).headers).toMatchObject({
    'cross-origin-embedder-policy': 'require-corp',
    'content-security-policy': expect.stringContaining("default-src 'self'"),
  });
});

test('says what is wrong with a folder or an address', async () => {
  await expect(serveViewer(path.join(FIXTURES, 'nowhere'))).rejects.toThrow('is not a folder');
  await expect(serveViewer(scratchFolder())).rejects.toThrow('holds no DICOM');
  await expect(serveViewer('--pacs', 'archive')).rejects.toThrow('needs an http');
});
