import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { TestEnvironment } from 'jest-environment-node';

const SYSTEM_TEMPORARY = tmpdir();

export default class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    // Native modules test typed arrays with instanceof, which fails on the copies in jest's sandbox.
    Object.assign(this.global, { Float32Array, Int32Array, Uint8Array, Uint32Array, ArrayBuffer });
    // The sandbox hears no exit, so each file's scratch folders lie in one that is removed here.
    this.temporary = process.env.TMPDIR = mkdtempSync(path.join(SYSTEM_TEMPORARY, 'tffm-'));
  }

  async teardown() {
    await super.teardown();
    process.env.TMPDIR = SYSTEM_TEMPORARY;
    rmSync(this.temporary, { recursive: true, force: true, maxRetries: 3 });
  }
}
