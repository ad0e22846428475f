import { setTimeout } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { readSeg } from '../../src/dicom/read-seg.ts';
import { writeSeg } from '../../src/dicom/write-seg.ts';
import { MODELS, provenanceOf } from '../../src/inference/models.ts';
import { sha256 } from '../support/highdicom.ts';
import { bytesOf, diceOf, goldenMasks, photographOf, SAMPLE } from '../support/photographs.ts';
import { describeWith } from '../support/programs.ts';
import { CHROMIUM, customise, launchChromium, serveViewer, Viewer, type RunningViewer } from '../support/viewer.ts';

const WEBGPU_RUNTIME = 'ort.webgpu.min.js';
const ON_WEBGPU = { backend: 'webgpu', gpuTimeout: 150 };

/** Scripts that run in the worker before ours. The adapter under them is Chromium's real software one. */
const withInfo = (info: string) => `Object.defineProperty(GPUAdapter.prototype, 'info', { get: () => (${info}) });`;
const AS_HARDWARE = withInfo(`{ vendor: 'acme', architecture: '', device: '', description: '' }`);
const HANGS = `GPUQueue.prototype.submit = () => {}; GPUBuffer.prototype.mapAsync = () => new Promise(() => {});`;

describeWith(CHROMIUM)('choosing a backend', () => {
  let server: RunningViewer;
  let browser: Browser;
  let viewer: Viewer;

  beforeAll(async () => {
    server = await serveViewer();
  });
  // A browser each, since the software adapter goes on with the work of a page that has closed.
  beforeEach(async () => {
    browser = await launchChromium('--enable-unsafe-webgpu', '--disable-gpu-watchdog');
  });
  afterEach(() => browser.close());
  afterAll(() => server?.process.kill());

  async function open(settings: object, changeWorker = (script: string) => script, prepare?: (page: Page) => unknown) {
    viewer = await Viewer.open(browser, server.url, async (page) => {
      await customise(page, { repair: false, ...settings });
      await page.context().route('**/worker.js*', async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, body: changeWorker(await response.text()) });
      });
      await prepare?.(page);
    });
    viewer.page.setDefaultTimeout(150_000);
    await viewer.settle();
  }
  const after = (first: string) => (script: string) => first + script;
  const asked = (file: string): boolean => viewer.requests.some((request) => request.includes(file));

  async function reload(): Promise<void> {
    const address = await viewer.leave();
    viewer.requests.length = 0;
    await viewer.page.goto(address);
    await viewer.settle();
  }

  async function expectRightMasksFromWebAssembly(reason: RegExp): Promise<void> {
    await viewer.segment();
    expect(await viewer.panel.getByText('WebAssembly took over from WebGPU.').textContent()).toMatch(reason);
    const { seg: bytes } = await viewer.downloadZip();
    const { masks, provenance } = (await readSeg(bytes, await photographOf(SAMPLE)))!;
    expect(provenance.backend).toBe('wasm');
    expect(diceOf(masks.vein!, (await goldenMasks('tffm')).vein!)).toBeGreaterThanOrEqual(0.99);
  }

  // When onnxruntime mends its convolution, this fails, and `pad_input_channels` can go.
  test('the check rejects the disc graph of 0.3.0 on WebGPU, and remembers that until the browser changes', async () => {
    const old = bytesOf('../disc-0.3.0.onnx');
    await open(
      ON_WEBGPU,
      (script) => script.replace(MODELS.disc.sha256, sha256(old)).replace(`${MODELS.disc.bytes}`, `${old.length}`),
      (page) => page.context().route('**/disc.onnx*', (route) => route.fulfill({ body: Buffer.from(old) })),
    );
    await expectRightMasksFromWebAssembly(/"disc" gave a wrong answer/);
    await viewer.screenshot('wrong-answer');

    await reload();
    await expectRightMasksFromWebAssembly(/"disc" gave a wrong answer/);
    expect(asked(WEBGPU_RUNTIME)).toBe(false);

    await viewer.page.addInitScript("Object.defineProperty(navigator, 'userAgent', { value: 'Chrome/999' })");
    await reload();
    await expect(waitUntil(() => asked(WEBGPU_RUNTIME))).resolves.toBe(true);
  });

  test('a failed download of weights leaves WebGPU on, and a pass is remembered for a week', async () => {
    await open(ON_WEBGPU, undefined, (page) => page.context().route('**/tffm.onnx*', (route) => route.abort()));
    const expectFailedDownload = async (): Promise<void> => {
      await viewer.segment();
      expect(await viewer.panel.getByRole('alert').textContent()).toContain('tffm.onnx could not be fetched');
      expect(await viewer.panel.textContent()).not.toContain('WebAssembly');
      expect([asked(WEBGPU_RUNTIME), asked('ort.wasm.min.js')]).toEqual([true, false]);
    };
    await expectFailedDownload();
    expect(asked('disc.onnx')).toBe(true);

    await reload();
    await expectFailedDownload();
    expect(asked('disc.onnx')).toBe(false);

    await viewer.page.addInitScript('{ const { now } = Date; Date.now = () => now() + 8 * 24 * 3600e3; }');
    await reload();
    await expect(waitUntil(() => asked('disc.onnx'))).resolves.toBe(true);
  });

  test('a GPU that is right but slower than WebAssembly is given up', async () => {
    await open({ gpuTimeout: 150 }, after(AS_HARDWARE));
    await expectRightMasksFromWebAssembly(/The GPU is slower here: [\d.]+ s against [\d.]+ s/);
  });

  test('a GPU that hangs is given up once, and a slow download does not pass for one', async () => {
    let isDownloaded = false;
    await open({ gpuTimeout: 3 }, after(AS_HARDWARE + HANGS), (page) =>
      page.context().route('**/*.asyncify.wasm', async (route) => {
        await setTimeout(6000);
        isDownloaded = true;
        await route.continue();
      }),
    );
    await viewer.panel.getByText('WebAssembly took over').waitFor();
    expect(isDownloaded).toBe(true);
    await expectRightMasksFromWebAssembly(/no answer in 3 s/);
    await reload();
    await viewer.panel.getByText('no answer in 3 s').waitFor();
    expect(asked(WEBGPU_RUNTIME)).toBe(false);
  });

  test('cancelling a check leaves no verdict', async () => {
    await open({ gpuTimeout: 150 }, after(AS_HARDWARE + HANGS));
    for (let turn = 0; turn < 2; turn++) {
      await viewer.button('Segment').click();
      await viewer.panel.getByText('checking the network').waitFor();
      await viewer.screenshot('checking');
      await viewer.button('Cancel').click();
      await viewer.settle();
      expect(await viewer.panel.textContent()).not.toContain('WebAssembly');
      expect(await viewer.panel.getByRole('alert').count()).toBe(0);
    }
  });

  test.each([
    ['requestAdapter throws', `GPU.prototype.requestAdapter = () => { throw new Error('Blocked.'); };`, /Blocked/],
    ['requestAdapter never answers', 'GPU.prototype.requestAdapter = () => new Promise(() => {});', /no answer/],
    ['the adapter has no info', withInfo('undefined'), /does not say which GPU/],
    [
      'the device is lost',
      `${AS_HARDWARE} const { createComputePipelineAsync: create } = GPUDevice.prototype;
       GPUDevice.prototype.createComputePipeline = GPUDevice.prototype.createComputePipelineAsync = function (options) {
         this.destroy();
         return create.call(this, options);
       };`,
      /lost|destroy/i,
    ],
    [
      'the GPU refuses a command',
      `${AS_HARDWARE} const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
       GPUComputePassEncoder.prototype.dispatchWorkgroups = function () { dispatchWorkgroups.call(this, 2 ** 30); };`,
      /exceeds max compute workgroups/,
    ],
  ])('WebAssembly takes over when %s', async (_, fault, reason) => {
    await open({ gpuTimeout: 15 }, after(fault));
    await expectRightMasksFromWebAssembly(reason);
  });

  test('a software adapter counts as none, and verdicts need no storage', async () => {
    const refuse = `{ const { setItem } = Storage.prototype;
      Storage.prototype.setItem = function (key, value) {
        if (key.startsWith('retinalVessels')) throw new DOMException('Full.', 'QuotaExceededError');
        setItem.call(this, key, value);
      }; }`;
    await open({}, undefined, (page) => page.addInitScript(refuse));
    await viewer.segment();
    expect(await viewer.panel.textContent()).not.toContain('WebGPU');
    expect(asked(WEBGPU_RUNTIME)).toBe(false);
    expect((await viewer.downloadRow()).backend).toBe('wasm');
    const json = JSON.parse(new TextDecoder().decode((await viewer.download('JSON')).bytes));
    expect(json.provenance.backend).toBe('wasm');
    expect(
      await viewer.page.evaluate("commandsManager.runCommand('checkVesselBackend', { backend: 'wasm' })"),
    ).toMatchObject({ backend: 'wasm' });
  });

  test('a saved result of ours that names no backend opens with a caution, until it is made again', async () => {
    await open({});
    const { bytes } = writeSeg(await goldenMasks('tffm'), await photographOf(SAMPLE), provenanceOf('tffm'));
    await viewer.drop({ name: 'seg.dcm', bytes });
    await viewer.panel.getByText('does not name its backend').waitFor();
    await viewer.settle();
    await viewer.screenshot('no-backend');
    await viewer.button('Segment again').click();
    await viewer.panel.getByText(/^WebAssembly, /).waitFor();
    expect(await viewer.panel.textContent()).not.toContain('does not name its backend');
  });
});

async function waitUntil(isMet: () => boolean): Promise<boolean> {
  for (let waited = 0; waited < 30_000 && !isMet(); waited += 100) await setTimeout(100);
  return isMet();
}
