import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '../../src/util/package.ts';
import { medians, printRatio } from '../measure.ts';

export default async function installer(): Promise<void> {
  const out = mkdtempSync(join(tmpdir(), 'crosslab-bench-'));
  const command = [
    join(packageRoot, 'dist/src/cli/main.js'),
    'installer',
    'builtin',
    '--no-agents',
    '--sandbox',
    'local',
  ];
  const run = (...flags: string[]) => promisify(execFile)(process.execPath, [...command, '--out', out, ...flags]);
  try {
    const { one, table } = await medians({ one: () => run('--framework', 'cursor'), table: () => run() }, 3);
    const { cells } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
    printRatio(`builtin on ${cells.length} frameworks, against one`, table, one, 'under 10 s for the table');
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}
