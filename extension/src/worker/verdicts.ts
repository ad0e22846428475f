import metadata from '../../../package.json' with { type: 'json' };
import { MODELS, type ModelName } from '../../../src/inference/models.ts';
import type { BrowserBackend } from './builds.ts';

/** A page cannot see a new driver, nor that the computer was only busy, so no verdict is final. */
const LIFETIME_MS = 7 * 24 * 3600 * 1000;

interface Stored {
  /** All that the verdicts depend on. */
  conditions: string;
  since: number;
  passed: ModelName[];
  /** Why the backend is not to be used. */
  refusal?: string;
}

interface ClientHints {
  getHighEntropyValues(hints: string[]): Promise<unknown>;
}

/** What the checks have shown of one backend in this browser. Without local storage, they last for the tab. */
export class Verdicts {
  private readonly key: string;
  private readonly stored: Stored;
  private constructor(key: string, stored: Stored) {
    this.key = key;
    this.stored = stored;
  }

  /** @param circumstances What the verdicts depend on besides the graphs, the runtime and the browser. */
  static async open(backend: BrowserBackend, circumstances?: object): Promise<Verdicts> {
    // Chromium's user agent has only the major version.
    const hints = await (navigator as { userAgentData?: ClientHints }).userAgentData
      ?.getHighEntropyValues(['fullVersionList'])
      .catch(() => undefined);
    const runtime = metadata.devDependencies['onnxruntime-web'];
    const conditions = JSON.stringify([MODELS, runtime, navigator.userAgent, hints, circumstances]);
    const key = `retinalVessels.verdicts.${backend}`;
    const known = read(key);
    const isCurrent = known?.conditions === conditions && Math.abs(Date.now() - known.since) < LIFETIME_MS;
    return new Verdicts(key, isCurrent ? known : { conditions, since: Date.now(), passed: [] });
  }

  get refusal(): string | undefined {
    return this.stored.refusal;
  }

  hasPassed(name: ModelName): boolean {
    return this.stored.passed.includes(name);
  }

  pass(name: ModelName): void {
    this.stored.passed.push(name);
    this.write();
  }

  refuse(reason: string): void {
    this.stored.refusal = reason;
    this.write();
  }

  private write(): void {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.stored));
    } catch {
      // Storage is full or forbidden, so the next visit checks again.
    }
  }
}

function read(key: string): Stored | undefined {
  try {
    return JSON.parse(localStorage.getItem(key) ?? '') as Stored;
  } catch {
    return undefined;
  }
}
