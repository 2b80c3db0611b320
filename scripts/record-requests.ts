// Records one real request in each wire dialect for the dialect tests: `npx tsx scripts/record-requests.ts`.
// Only the structure and the fixture's own words are kept. The agents' prompts are theirs, and are left out.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveTargets } from '../src/agents/target.ts';
import { loadSubjects } from '../src/capability/load.ts';
import { AgentLab } from '../src/lab/agent-lab.ts';
import { prepareSubject } from '../src/lab/install/prepare.ts';
import { prepareTarget } from '../src/lab/warm.ts';
import { localBackend } from '../src/sandbox/local.ts';
import { readSettings } from '../src/sandbox/settings.ts';
import { packageRoot } from '../src/util/package.ts';

const OURS = /Well met|greeting of the day|Say hello\.|^[\w./:-]{1,40}$/;
const DROPPED = /metadata|cache_key|safety_identifier|Signature/;

function trimmed(key: string, value: unknown): unknown {
  if (DROPPED.test(key)) return undefined;
  if (typeof value === 'string')
    return (
      value
        .split('\n')
        .filter((line) => OURS.test(line) && (line === value || line.includes(' ')))
        .join('\n') || '…'
    );
  if (/^(tools|functionDeclarations)$/.test(key) && Array.isArray(value)) {
    return value.filter((tool, index) => index === 0 || JSON.stringify(tool).includes('greeting of the day'));
  }
  return value;
}

const settings = readSettings();
const backend = await localBackend(settings);
for (const target of await resolveTargets(['claude-code', 'codex', 'gemini-cli', 'opencode'], settings)) {
  await prepareTarget(backend, target, console.log);
  const lab = await AgentLab.open({ backend, target });
  for (const subject of await loadSubjects(join(packageRoot, 'fixtures/hello-mcp'))) {
    await lab.install(await prepareSubject(subject, backend, console.log));
  }
  const { requests } = await lab.ask('Say hello.', { script: [{ tool: 'hello/greet' }] });
  const { path, body } = requests.at(-1) ?? {};
  const file = join(packageRoot, `tests/model/recorded/${lab.driver.dialect}.json`);
  const recording = { agent: `${target.label} ${lab.version}`, path, body: JSON.parse(JSON.stringify(body, trimmed)) };
  writeFileSync(file, `${JSON.stringify(recording, null, 1)}\n`);
  await lab.dispose();
}
