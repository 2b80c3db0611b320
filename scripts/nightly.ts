// Runs fixtures on an agent's pinned version, then on its newest with that as the baseline, and prints the summary as
// Markdown. Exits 1 if anything is worse. Usage: nightly.ts FRAMEWORK [flags of `crosslab run`, but not --out]
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../src/util/package.ts';

const FIXTURES = ['hello-skill', 'hello-mcp', 'full-plugin', 'bom-skill'];
const [PINNED, NEWEST] = ['crosslab-report/pinned', 'crosslab-report/newest'];

const [framework, ...flags] = process.argv.slice(2);
if (!framework) {
  console.error('Name a framework, such as codex.');
  process.exit(2);
}

async function run(...args: string[]): Promise<number> {
  const cli = join(packageRoot, 'dist/src/cli/main.js');
  // bom-skill fails on purpose, so the pinned run's summary and annotations would mislead.
  const env = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
  const options = { env, stdout: process.stderr, stderr: 'inherit', reject: false } as const;
  return (await execa(process.execPath, [cli, 'run', ...FIXTURES, ...flags, ...args], options)).exitCode ?? 2;
}

const summary = join(NEWEST, 'summary.md');
rmSync(summary, { force: true });
if ((await run('--framework', framework, '--out', PINNED)) > 1) process.exit(2);
process.exitCode = await run('--framework', `${framework}@latest`, '--baseline', PINNED, '--out', NEWEST);
try {
  console.log(readFileSync(summary, 'utf8'));
} catch {
  // The run stopped before its cells, and has said why.
  process.exitCode = 2;
}
