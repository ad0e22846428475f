import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onPath, type Need } from './programs.ts';
import { scratchFolder } from '../../scripts/scratch-folder.ts';

const PLUGIN = '/usr/share/orthanc/plugins/libOrthancDicomWeb.so';
export const ORTHANC: Need = {
  name: 'Orthanc',
  isMet: Boolean(onPath('Orthanc')) && existsSync(PLUGIN),
  install: 'apt-get install orthanc orthanc-dicomweb',
};
export const PASSWORD = 'only-for-this-test';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** An empty archive that answers only this computer, and only with a password. */
export async function startOrthanc() {
  const [folder, port] = [scratchFolder(), await freePort()];
  const settings = {
    ...{
      StorageDirectory: folder,
      IndexDirectory: folder,
      HttpPort: port,
      DicomServerEnabled: false,
      Plugins: [PLUGIN],
    },
    ...{ RemoteAccessAllowed: false, AuthenticationEnabled: true, RegisteredUsers: { reader: PASSWORD } },
  };
  writeFileSync(path.join(folder, 'orthanc.json'), JSON.stringify(settings));
  const child = spawn(onPath('Orthanc')!, [path.join(folder, 'orthanc.json')], { stdio: 'ignore' });
  const call = (route: string, body?: Uint8Array | string, method = body ? 'POST' : 'GET') =>
    fetch(`http://127.0.0.1:${port}${route}`, {
      method,
      body,
      headers: { authorization: `Basic ${btoa(`reader:${PASSWORD}`)}` },
    });
  for (let tries = 0; !(await call('/system').catch(() => undefined)); tries++) {
    if (tries > 300 || child.exitCode !== null) throw new Error('Orthanc did not start.');
    await sleep(100);
  }
  return {
    dicomweb: `http://reader:${PASSWORD}@127.0.0.1:${port}/dicom-web`,
    add: (bytes: Uint8Array) => call('/instances', bytes),
    async files(Modality: string): Promise<Uint8Array[]> {
      const ids = (await (
        await call('/tools/find', JSON.stringify({ Level: 'Instance', Query: { Modality } }))
      ).json()) as string[];
      return Promise.all(
        ids.map(async (id) => new Uint8Array(await (await call(`/instances/${id}/file`)).arrayBuffer())),
      );
    },
    async empty(): Promise<void> {
      for (const id of (await (await call('/patients')).json()) as string[])
        await call(`/patients/${id}`, undefined, 'DELETE');
    },
    stop: () => child.kill(),
  };
}
