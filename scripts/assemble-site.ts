// Puts the prebuilt OHIF viewer, our extension and mode, and the sample together in dist/site.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { extractSync } from 'tar';
import { PhotographFolder } from '../cli/viewer/photograph-folder.ts';
import { SITE } from '../cli/viewer/server.ts';
import { MODE_ROUTE } from '../extension/src/ids.ts';
import { PACKAGE_ROOT } from '../library/package-root.ts';

// extension/site/host-modules.ts depends on this very build.
const OHIF_VERSION = '3.13.2';
const OHIF_SHA512 = 'WZdxmpmG7rqFgW9ZJLcbgr3XCtLi1KDNPoMaeY5PPe6j4G4fjEjjkycZM6C6Zk2F87BKxFfpq+jd5xXZB9E8EA==';
/** Parts for other kinds of image, and those that name other hosts. */
const UNUSED =
  /^package\/dist\/(ort\/|dicom-microscopy-viewer\/|sw\.js|init-service-worker\.js|google\.js|app-config\.js|index\.html|_|serve\.json)/;

const at = (...parts: string[]): string => path.join(PACKAGE_ROOT, ...parts);

/** The package is packed rather than installed, because its own dependencies do not resolve. */
function unpackOhif(): void {
  const tarball = at('.cache', `ohif-app-${OHIF_VERSION}.tgz`);
  const isIntact = (): boolean =>
    fs.existsSync(tarball) && createHash('sha512').update(fs.readFileSync(tarball)).digest('base64') === OHIF_SHA512;
  if (!isIntact()) {
    fs.mkdirSync(at('.cache'), { recursive: true });
    // Under "npm pack --dry-run" or a global install, the inherited settings would redirect this call.
    execSync(`npm pack --silent @ohif/app@${OHIF_VERSION} --pack-destination . --dry-run=false`, { cwd: at('.cache') });
    if (!isIntact()) throw new Error(`@ohif/app ${OHIF_VERSION} does not match its checksum.`);
  }
  const unpack = { file: tarball, cwd: SITE };
  extractSync({ ...unpack, strip: 2, filter: (name) => name.startsWith('package/dist/') && !UNUSED.test(name) });
  extractSync({ ...unpack, strip: 1 }, ['package/LICENSE']);
  fs.renameSync(path.join(SITE, 'LICENSE'), path.join(SITE, 'LICENSE-OHIF.txt'));
}

/** OHIF is built for a server's root. The launcher moves the page itself; its styles and workers are moved here. */
function allowAnyPath(): void {
  const replaceIn = (name: string, from: string, to: string): void => {
    const text = fs.readFileSync(path.join(SITE, name), 'utf8');
    if (text.includes(from)) fs.writeFileSync(path.join(SITE, name), text.replaceAll(from, to));
  };
  replaceIn('app.bundle.css', 'url(/', 'url(');
  for (const name of fs.readdirSync(SITE).filter((file) => /^(?!app\.).*\.bundle\..*\.js$/.test(file))) {
    replaceIn(name, '__webpack_require__.p = "/";', '__webpack_require__.p = new URL(".", location.href).pathname;');
  }
}

function writePages(): void {
  const bundle = fs.readdirSync(SITE).find((name) => /^app\.bundle\..*\.js$/.test(name)) ?? '';
  const page = fs.readFileSync(at('extension/site/index.html'), 'utf8').replace('app.bundle.js', bundle);
  fs.writeFileSync(path.join(SITE, 'index.html'), page);
  // A page at the mode's own address lets a server without rewrite rules answer a reload.
  fs.mkdirSync(path.join(SITE, MODE_ROUTE));
  fs.writeFileSync(path.join(SITE, MODE_ROUTE, 'index.html'), page.replace('<base href="./"', '<base href="../"'));
}

async function addSample(): Promise<void> {
  const { listing } = await new PhotographFolder(at('samples')).list();
  fs.cpSync(at('samples'), path.join(SITE, 'samples'), { recursive: true });
  for (const file of listing.files) file.url = `samples/${file.name}`;
  fs.writeFileSync(path.join(SITE, 'photographs.json'), JSON.stringify(listing));
  fs.writeFileSync(
    path.join(SITE, 'site.json'),
    JSON.stringify({ firstStudy: listing.files[0].header.StudyInstanceUID }),
  );
}

fs.rmSync(SITE, { recursive: true, force: true });
fs.mkdirSync(SITE, { recursive: true });
unpackOhif();
allowAnyPath();
writePages();
fs.cpSync(at('extension/public'), SITE, { recursive: true });
fs.copyFileSync(at('dist/launcher/app-config.js'), path.join(SITE, 'app-config.js'));
fs.copyFileSync(at('extension/dist/index.umd.js'), path.join(SITE, 'tffm/extension.js'));
fs.copyFileSync(at('modes/retinal-vessels/dist/index.umd.js'), path.join(SITE, 'tffm/mode.js'));
await addSample();
