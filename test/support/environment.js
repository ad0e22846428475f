const { TestEnvironment } = require('jest-environment-node');

/** Native modules test typed arrays with instanceof, which fails on the copies in jest's sandbox. */
module.exports = class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    Object.assign(this.global, { Float32Array, Uint8Array, ArrayBuffer });
  }
};
