import Sequencer from '@jest/test-sequencer';

const needsBrowser = ({ path }) => Number(/[\\/]test[\\/]viewer[\\/]/.test(path));

/** The slow suites that drive a browser come last. */
export default class extends Sequencer {
  sort(tests) {
    return tests.toSorted((a, b) => needsBrowser(a) - needsBrowser(b) || a.path.localeCompare(b.path));
  }
}
