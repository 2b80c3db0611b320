import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../../contract/case.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { conformanceCase } from './cases.ts';
import { MOCK_COMMANDS } from './mocks/streams.ts';
import { loadPlugin } from './plugin.ts';
import { SETTINGS_FILE } from './settings.ts';

export function isPluginFixture(dir: string): boolean {
  return existsSync(join(dir, SETTINGS_FILE));
}

/** The battery with the mock of a framework's command. A framework that has none gets the OpenAI-style server. */
export async function pluginFixtureCases(dir: string, frameworkId: string, backend: Backend): Promise<Case[]> {
  const mock = MOCK_COMMANDS.find((command) => frameworkId.split('-')[0] === command) ?? 'oai';
  const rerun = ['conformance', '--plugin', dir, '--mock', mock, '--sandbox', backend.kind];
  return [conformanceCase(await loadPlugin(dir), backend, { mock, framework: frameworkId, rerun })];
}
