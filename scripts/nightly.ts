// Runs fixtures on an agent's pinned and newest versions, and prints what changed as Markdown. Exits 1 if anything did.
// Usage: nightly.ts FRAMEWORK [flags of `crosslab run`]
import { join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../src/contract/report.ts';
import { packageRoot } from '../src/util/package.ts';
import { describeChanges } from './changes.ts';

const FIXTURES = ['hello-skill', 'hello-mcp', 'full-plugin', 'bom-skill'];

const [framework, ...flags] = process.argv.slice(2);
if (!framework) {
  console.error('Name a framework, such as codex.');
  process.exit(2);
}

const args = ['run', ...FIXTURES, '--framework', `${framework},${framework}@latest`, '--json', ...flags];
const cli = join(packageRoot, 'dist/src/cli/main.js');
// bom-skill fails on purpose, so the run's own summary and annotations would mislead.
const env = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
const { stdout } = await execa(process.execPath, [cli, ...args], { env, stderr: 'inherit', reject: false });
if (!stdout) process.exit(2);

const { cells, exitCode }: Report = JSON.parse(stdout);
const pinned = cells.filter((cell) => !cell.framework?.includes('@'));
const newest = cells.filter((cell) => cell.framework?.includes('@'));
const { markdown, changed } = describeChanges(framework, pinned, newest);
console.log(markdown);
process.exitCode = exitCode === 2 ? 2 : Number(changed);
