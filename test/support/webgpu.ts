import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import type { BrowserBackend } from '../../extension/src/worker/builds.ts';
import { modelPath } from '../../library/model.ts';
import runtime from '../../node_modules/onnxruntime-web/package.json' with { type: 'json' };
import { CHECK_TOLERANCE } from '../../src/inference/check.ts';
import type { ModelName } from '../../src/inference/models.ts';
import { prepare } from '../../src/inference/prediction.ts';
import { sha256 } from './highdicom.ts';
import { diceOf, photographOf, SAMPLE } from './photographs.ts';
import { ROOT } from './programs.ts';
import { browserNetwork } from './runtime-page.ts';
import { launchChromium } from './viewer.ts';

export const PASSES = path.join(ROOT, 'test/fixtures/webgpu-passes.json');
export const LEAST_DICE = 0.999;

/** On the GPU if there is one, and otherwise on Chromium's software adapter, where one command can take minutes. */
export function launchWithWebGpu(): Promise<Browser> {
  return launchChromium('--enable-gpu', '--enable-unsafe-webgpu', '--disable-gpu-watchdog');
}

/** What a recorded pass holds for. */
export function subjectOf(name: ModelName): string {
  return `${sha256(readFileSync(modelPath(name)))} on onnxruntime-web ${runtime.version}`;
}

export interface Agreement {
  largestGap: number;
  /** Of the logits above zero. */
  dice: number;
  agrees: boolean;
}

/** One graph's logits of the sample, on WebGPU against WebAssembly. */
export async function compareBackends(browser: Browser, url: string, file: string): Promise<Agreement> {
  const { image } = await photographOf(SAMPLE);
  const logitsOn = async (backend: BrowserBackend): Promise<Float32Array> => {
    const network = await browserNetwork(browser, url, backend, file);
    return network.run(prepare(image, network.side).rgb);
  };
  const [gpu, cpu] = [await logitsOn('webgpu'), await logitsOn('wasm')];
  const [gpuMask, cpuMask] = [gpu, cpu].map((logits) => ({
    ...{ width: logits.length, height: 1 },
    data: Uint8Array.from(logits, (logit) => Number(logit > 0)),
  }));
  const largestGap = cpu.reduce((largest, logit, i) => Math.max(largest, Math.abs(logit - gpu[i])), 0);
  const dice = diceOf(gpuMask, cpuMask);
  return { largestGap, dice, agrees: largestGap <= CHECK_TOLERANCE && dice >= LEAST_DICE };
}
