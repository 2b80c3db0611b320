// A marketplace of 40 plugins in Claude Code: run whole, again unchanged, and after one edit.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../src/contract/report.ts';
import { folder, reportOf } from '../../tests/support/cli.ts';
import { skill } from '../../tests/support/subjects.ts';
import { medians, printRatio } from '../measure.ts';

const NAMES = Array.from({ length: 40 }, (_, index) => `plugin-${index}`);
const skillFile = (name: string) => `${name}/skills/${name}/SKILL.md`;

export default async function benchmarkReuse(): Promise<void> {
  const plugins = NAMES.map((name) => ({ name, source: `./${name}` }));
  const cwd = folder({
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', owner: { name: 'shop' }, plugins }),
    ...Object.fromEntries(NAMES.map((name) => [skillFile(name), skill(name)])),
  });
  /** Returns how many cells really ran. */
  const run = async (...args: string[]) => {
    const { cells, exitCode }: Report = (await reportOf(['run', ...args], { cwd })).report;
    if (exitCode !== 0) throw new Error(`crosslab run ${args.join(' ')} did not pass.`);
    return cells.filter(({ reused }) => !reused).length;
  };
  const marketplace = ['.', '--framework', 'claude-code'];
  for (const [label, args] of Object.entries({
    'hello-skill in seven agents': ['hello-skill'],
    '40 plugins': marketplace,
  })) {
    const ms = await medians({ whole: () => run(...args), reused: () => run(...args, '--reuse') }, 3);
    printRatio(`${label}, run whole / unchanged with --reuse`, ms.whole, ms.reused, 'at least 10');
  }
  appendFileSync(join(cwd, skillFile('plugin-7')), 'And once more.\n');
  console.log(`  cells that run after one edit: ${await run(...marketplace, '--reuse')} of 40 (goal 1)`);
}
