import { posix } from 'node:path';
import type { Driver, InstalledPlugin, Listed } from '../../src/agents/driver.ts';
import { promptText, section } from '../../src/agents/listing.ts';
import type { ModelRequest } from '../../src/model/dialect.ts';
import { hookBehaviour } from './hooks.ts';
import { streamJsonRpc } from './stream-jsonrpc.ts';

const MODEL = 'custom:lab-0';
const isOfServer = (name: string) => name.includes('___');

const overJsonRpc = (autonomyLevel: string) => ({
  protocol: streamJsonRpc({ modelId: MODEL, autonomyLevel, blockOnMcpLoad: true }),
  argv: () => ['droid', 'exec', '--input-format', 'stream-jsonrpc', '--output-format', 'stream-jsonrpc'],
});

const deferred: NonNullable<Driver['deferred']> = {
  names: ({ supplied }) =>
    supplied.flatMap(({ text }) => section(text, /^Deferred tools:\n/m, /\n\n|<\//).split('\n')).filter(Boolean),
  load: (names) => ({ name: 'ToolSearch', args: { query: `select:${names.join(',')}` } }),
};

/** `name: description`, a line each. */
function skillsIn(request: ModelRequest): Listed[] {
  const listing = section(promptText(request), /^Available skills \(.*\n/m, /<\/system-reminder>/);
  return [...listing.matchAll(/^(.+?)(?:: (.*))?$/gm)].map(([, name = '', description]) => ({ name, description }));
}

/** Droid names a local marketplace after its folder. */
const idOf = ({ name, marketplace }: InstalledPlugin) => `${name}@${posix.basename(marketplace.dir)}`;

export default {
  versions: { oldest: '0.215.0', megabytes: 300 },
  dialect: 'chat',
  quirks: ['byte-order-mark', 'name-missing', 'name-format', 'description-length'],
  overrides: [
    "an OpenAI-compatible model that is declared to take images, in place of Factory's models",
    '--auto high: nobody is there to approve a tool',
    'blockOnMcpLoad: the first request waits for slow servers',
    'no cloud sync of sessions, telemetry or update check: offline',
  ],
  ownHosts: /(^|\.)factory\.ai$|\.run\.app$/,
  setup: ({ home, modelUrl, model = 'lab-model' }) => ({
    env: {
      FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false',
      FACTORY_OTEL_ENABLED: 'false',
      FACTORY_RUNTIME_SETTINGS_PATH: `${home}/.factory/wait.json`,
    },
    files: {
      [`${home}/.factory/wait.json`]: JSON.stringify({ blockOnMcpLoad: true }),
      [`${home}/.factory/settings.json`]: JSON.stringify(
        {
          cloudSessionSync: false,
          customModels: [
            {
              ...{ model, id: MODEL, index: 0, displayName: 'lab', provider: 'generic-chat-completion-api' },
              ...{ baseUrl: `${modelUrl}/v1`, apiKey: 'dummy', noImageSupport: false },
            },
          ],
        },
        null,
        2,
      ),
    },
  }),
  launch: ({ prompt }) => ['droid', 'exec', '--auto', 'high', '--model', MODEL, '--', prompt],
  conversation: overJsonRpc('high'),
  approvals: overJsonRpc('off'),
  shell: (command) => ({
    name: 'Execute',
    args: { command, summary: 'Lab step', riskLevel: 'medium', riskLevelReason: 'It may change files.' },
  }),

  files: {
    read: (file_path) => ({ name: 'Read', args: { file_path } }),
    write: ({ path, after }) => ({ name: 'Create', args: { file_path: path, content: after } }),
    edit: (edit) => ({ name: 'Edit', args: { file_path: edit.path, old_str: edit.old, new_str: edit.new } }),
    readsFirst: true,
  },

  skills: {
    listed: skillsIn,
    use: ({ name }) => ({ name: 'Skill', args: { skill: name } }),
    typed: ({ name }) => `/${name}`,
  },
  tools: {
    async discover(talk) {
      const loaded = talk.last.tools.map(({ name }) => name).filter(isOfServer);
      const named = [...new Set(deferred.names(talk.first))].filter((it) => isOfServer(it) && !loaded.includes(it));
      // A tool that a server adds later is not named, but a search for the server finds it.
      const servers = new Set(loaded.map((name) => name.split('___')[0]));
      const { request } = await talk.call([
        ...(named.length > 0 ? [deferred.load(named)] : []),
        ...[...servers].map((it) => ({ name: 'ToolSearch', args: { query: `+${it}`, max_results: 1000 } })),
      ]);
      return request.tools.filter(({ name }) => isOfServer(name));
    },
  },
  deferred,
  mcp: { ownWait: { env: { FACTORY_RUNTIME_SETTINGS_PATH: '' } } },
  hooks: { timeoutUnit: 'seconds' },
  hookBehaviour,
  commands: { syntax: 'markdown', placeholder: '$ARGUMENTS', prompt: ({ name, args }) => `/${name} ${args}` },
  subagents: { lacks: 'Factory Droid starts a subagent only for a user who is signed in.', withAccount: true },

  plugins: {
    formats: ['claude-plugin'],
    scopes: ['user', 'project'],
    install: (plugin) => ({
      commands: [
        ['droid', 'plugin', 'marketplace', 'add', plugin.marketplace.dir],
        ['droid', 'plugin', 'install', idOf(plugin), '--scope', plugin.scope],
      ],
    }),
    remove: (plugin) => [['droid', 'plugin', 'uninstall', idOf(plugin), '--scope', plugin.scope]],
  },
} satisfies Driver;
