// The provider scenarios, one at a time in the local sandbox, against starting the same plugin and mocks bare.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCell } from '../../src/runner/cell.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { readSettings } from '../../src/sandbox/settings.ts';
import { conformanceCase } from '../../src/suites/conformance/cases.ts';
import { mockScript, streamFiles } from '../../src/suites/conformance/mocks/commands.ts';
import { loadPlugin } from '../../src/suites/conformance/plugin.ts';
import { stockScenarios } from '../../src/suites/conformance/provider/stock.ts';
import { packageRoot } from '../../src/util/package.ts';
import { writeEntries } from '../../src/worker/files.ts';
import { medians, printRatio } from '../measure.ts';

const PLUGIN = join(packageRoot, 'assets/battery/plugins/provider.js');

export default async function battery() {
  const dir = mkdtempSync(join(tmpdir(), 'crosslab-bench-'));
  const mock = join(dir, 'claude');
  writeEntries(dir, streamFiles());
  writeFileSync(mock, mockScript('claude', dir, join(dir, 'plays')), { mode: 0o755 });
  const backend = await localBackend(readSettings());
  const plugin = await loadPlugin(PLUGIN);
  const scenarios = stockScenarios();
  const env = { PATH: process.env.PATH };

  // The two -oai scenarios are skipped for this plugin and start nothing, so the baseline leaves them out as well.
  async function bare() {
    for (const { name, cancel_after_ms } of scenarios.filter(({ name }) => !name.endsWith('-oai'))) {
      const child = spawn(PLUGIN, { env, stdio: ['pipe', 'ignore', 'ignore'] });
      child.stdin.end('{"jsonrpc":"2.0","id":1,"method":"initialize"}\n');
      await once(child, 'exit');
      const timeout = cancel_after_ms ?? undefined;
      await once(spawn(mock, { env: { ...env, MOCK_SCENARIO: name }, stdio: 'ignore', timeout }), 'exit');
    }
  }

  async function inLab(jobs: number) {
    const testCase = conformanceCase(plugin, backend, { only: scenarios.map(({ name }) => name), jobs, rerun: [] });
    const { checks } = await runCell(testCase, { outDir: dir, signal: new AbortController().signal });
    if (checks.filter(({ status }) => status === 'pass').length !== 8) throw new Error(JSON.stringify(checks));
  }

  try {
    const ms = await medians({ bare, serial: () => inLab(1), paired: () => inLab(2) }, 7);
    printRatio('ten provider scenarios one at a time, sandbox included, to bare', ms.serial, ms.bare, '1.5x');
    printRatio('the same with --jobs 2', ms.paired, ms.bare, '1.5x');
  } finally {
    rmSync(dir, { recursive: true });
  }
}
