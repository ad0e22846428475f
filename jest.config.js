module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.tsx?$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  testEnvironment: '<rootDir>/test/support/environment.js',
  sandboxInjectedGlobals: ['Math'],
  testTimeout: 180_000,
};
