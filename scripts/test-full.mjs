// Runs tests/e2e: first the files that can share the machine, side by side, and then the others, one at a time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const filesOf = (names) => names.map((name) => `tests/e2e/${name}.test.ts`);

/** These neither wait for something to time out, nor look at the engine's other containers or the machine's processes. */
const SIDE_BY_SIDE = filesOf([
  ...[
    'fixtures',
    'conversations',
    'verdicts',
    'false-passes',
    'false-failures',
    'builds',
    'secrets',
    'examples',
    'own-tests',
  ],
  ...['installer', 'shards', 'html-report', 'package', 'effects', 'explain', 'repositories'],
  ...['guides', 'installer-parts'],
]);
/** These mostly wait for a cluster, whose settings they change. They run one at a time, beside those above. */
const ON_CLUSTER = filesOf(['kubernetes', 'sandbox']);

async function mocha(...args) {
  const child = spawn(process.execPath, ['node_modules/mocha/bin/mocha.js', ...args], { stdio: 'inherit' });
  return (await once(child, 'exit'))[0];
}

const statuses = [
  ...(await Promise.all([mocha('--parallel', '--jobs', '2', ...SIDE_BY_SIDE), mocha(...ON_CLUSTER)])),
  await mocha('tests/e2e/**/*.test.ts', ...[...SIDE_BY_SIDE, ...ON_CLUSTER].flatMap((file) => ['--ignore', file])),
];
process.exitCode = statuses.every((status) => status === 0) ? 0 : 1;
