// Runs tests/e2e: first the files that can share the machine, side by side, and then the others, one at a time.
import { spawnSync } from 'node:child_process';

/** These neither wait for something to time out, nor look at the engine's other containers or the machine's processes. */
const SIDE_BY_SIDE = [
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
].map((name) => `tests/e2e/${name}.test.ts`);

const mocha = (...args) =>
  spawnSync(process.execPath, ['node_modules/mocha/bin/mocha.js', ...args], { stdio: 'inherit' }).status;

const statuses = [
  mocha('--parallel', '--jobs', '2', ...SIDE_BY_SIDE),
  mocha('tests/e2e/**/*.test.ts', ...SIDE_BY_SIDE.flatMap((file) => ['--ignore', file])),
];
process.exitCode = statuses.every((status) => status === 0) ? 0 : 1;
