import { stringify } from 'smol-toml';
import type { Driver, Versions } from '../../src/agents/driver.ts';
import { bulletList, section, toolDescription } from '../../src/agents/listing.ts';
import { withoutFlag } from '../../src/agents/older.ts';
import type { ModelRequest } from '../../src/model/dialect.ts';
import { callTool, discover, namespacesIn } from './code-mode.ts';

/** Before code mode was the default, servers were named in the description of the search tool. */
function sourcesIn(request: ModelRequest): string[] {
  const sources = section(toolDescription(request, 'tool_search'), /following sources:\n/, /\nSome of the tools/);
  return [...namespacesIn(request), ...bulletList(sources).map(({ name }) => name)];
}

/** Without `--trust`, the project is trusted in the config file, as Codex's own UI does it. */
function trustInConfig(newer: Driver): Partial<Driver> {
  return {
    ...withoutFlag('--trust', newer),
    overrides: newer.overrides.map((text) => text.replace('--trust,', 'trust_level=trusted,')),
    setup(context) {
      const { env, files = {} } = newer.setup(context);
      const config = `${context.home}/.codex/config.toml`;
      const trust = stringify({ projects: { [context.project]: { trust_level: 'trusted' } } });
      return { env, files: { ...files, [config]: `${files[config]}\n${trust}` } };
    },
  };
}

export const versions: Versions = {
  oldest: '0.142.4',
  megabytes: 400,
  older: [
    {
      before: '0.169.0',
      driver: (newer) => ({
        ...trustInConfig(newer),
        tools: { call: callTool, discover: (talk) => discover(talk, sourcesIn) },
      }),
    },
    {
      before: '0.133.0',
      bin: { codex: '@openai/codex-{os}-{arch}/vendor/*/codex/codex' },
    },
    { before: '0.131.0', driver: (newer) => withoutFlag('--dangerously-bypass-hook-trust', newer) },
  ],
};
