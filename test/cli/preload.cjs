// Loaded into tffm's processes by the tests, to make the computer fail at a chosen point.
const fs = require('node:fs');

const { KILL_AT_STEP, KILL_ON_FILE, FAIL_WITH, DENY } = process.env;
const isWorker = process.send !== undefined;

function before(owner, name, act) {
  const real = owner[name];
  owner[name] = (...args) => (act(...args), real(...args));
}

function fail(code) {
  throw Object.assign(new Error(code), { code, syscall: 'write', errno: -require('node:os').constants.errno[code] });
}

let steps = 0;
for (const name of KILL_AT_STEP && !isWorker ? ['renameSync', 'rmSync'] : []) {
  before(fs, name, () => ++steps === Number(KILL_AT_STEP) && process.kill(process.pid, 'SIGKILL'));
}
// As the kernel does to a process that takes all the memory.
before(fs.promises, 'readFile', (file) => String(file).endsWith(KILL_ON_FILE) && process.kill(process.pid, 'SIGKILL'));
if (FAIL_WITH && isWorker) before(fs, 'writeFileSync', () => fail(FAIL_WITH));
// The tests may run as root, whom no permission stops.
before(fs, 'readdirSync', (folder) => String(folder).endsWith(DENY) && fail('EACCES'));
// The product imports these by name.
require('node:module').syncBuiltinESMExports();
