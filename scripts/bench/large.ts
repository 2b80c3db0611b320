// The runner's memory with a subject of 480 MB.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { CLI, folder } from '../../tests/support/cli.ts';
import { skill } from '../../tests/support/subjects.ts';
import { PRINT_PEAK, peakOf } from '../measure.ts';

const MB = 2 ** 20;

export default async function benchmarkLarge(): Promise<void> {
  const cwd = folder({ 'atlas/SKILL.md': skill('atlas') });
  const block = randomBytes(160 * MB);
  for (const name of ['large-0', 'large-1']) writeFileSync(join(cwd, 'atlas', name), block);
  for (let at = 0; at < 1280; at++) writeFileSync(join(cwd, `atlas/small-${at}`), block.subarray(at, at + MB / 8));
  for (const sandbox of ['local', 'docker']) {
    const args = ['run', 'atlas', '--framework', 'claude-code,codex', '--sandbox', sandbox];
    const { stdout } = await execa(process.execPath, [...PRINT_PEAK, CLI, ...args], { cwd });
    console.log(
      `  480 MB in two agents at once, ${sandbox}: the runner peaks at ${peakOf(stdout)} MB (goal under 300)`,
    );
  }
}
