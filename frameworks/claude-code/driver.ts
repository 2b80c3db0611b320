import type { AgentStart, Driver } from '../../src/agents/driver.ts';
import { bulletList, promptText, section } from '../../src/agents/listing.ts';
import { streamJson } from '../../src/agents/protocols/stream-json.ts';
import { mcpCommands } from '../../src/agents/server-commands.ts';
import { allowedTools, MCP, modelFlag, nameOf, prefixOf } from './flags.ts';
import { hookBehaviour } from './hooks.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

/** One search returns at most 64 tools. */
const SEARCH_SIZE = 50;

const STREAM = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

const claude = (start: AgentStart, ...flags: string[]) => ['claude', ...flags, ...modelFlag(start), '-p'];

const deferred: NonNullable<Driver['deferred']> = {
  // Tools that a server adds later are announced in the same words, beside a result or inside it.
  names: ({ supplied }) =>
    supplied
      .flatMap(({ text }) =>
        section(text, /deferred tools are now available via ToolSearch.*\n/, /\n\n|<\//).split('\n'),
      )
      .filter(Boolean),
  load: (names) => ({ name: 'ToolSearch', args: { query: `select:${names.join(',')}`, max_results: SEARCH_SIZE } }),
};

export default {
  versions,
  dialect: 'anthropic',
  quirks: ['description-length', 'untyped-url'],
  overrides: [
    '--allowedTools: nobody is there to approve a tool',
    'MCP_CONNECTION_NONBLOCKING=false, MCP_CONNECT_TIMEOUT_MS=30000: the first request waits for slow servers',
    'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1, CLAUDE_CODE_MAX_RETRIES=0: offline, and no backing off',
  ],
  setup: ({ modelUrl }) => ({
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      MCP_CONNECTION_NONBLOCKING: 'false',
      MCP_CONNECT_TIMEOUT_MS: '30000',
    },
  }),
  launch: (launch) => [...claude(launch, ...allowedTools(launch)), '--', launch.prompt],
  resume: (launch) => [...claude(launch, ...allowedTools(launch), '--continue'), '--', launch.prompt],
  conversation: {
    protocol: streamJson,
    elicits: true,
    argv: (start) => claude(start, ...allowedTools(start), ...STREAM),
  },
  approvals: {
    protocol: streamJson,
    argv: (start) => claude(start, ...STREAM, '--permission-prompt-tool', 'stdio', '--permission-mode', 'default'),
  },
  ui,
  serverCommands: mcpCommands('claude', { hasScopes: true }),
  shell: (command) => ({ name: 'Bash', args: { command } }),

  files: {
    read: (file_path) => ({ name: 'Read', args: { file_path } }),
    write: ({ path, after }) => ({ name: 'Write', args: { file_path: path, content: after } }),
    edit: (edit) => ({ name: 'Edit', args: { file_path: edit.path, old_string: edit.old, new_string: edit.new } }),
    readsFirst: true,
  },

  skills: {
    listed: (request) =>
      bulletList(
        section(promptText(request), /skills are available for use with the Skill tool:\n/, /<\/system-reminder>/),
      )
        // A skill whose name differs from its folder is listed as `folder (name)`.
        .map((skill) => ({ ...skill, name: skill.name.replace(/ \([^()]*\)$/, '') })),
    use: ({ name }) => ({ name: 'Skill', args: { skill: name } }),
    typed: ({ folder, name, plugin }) => (plugin ? `/${plugin}:${name}` : `/${folder}`),
  },

  tools: {
    async discover(talk) {
      const names = deferred.names(talk.first).filter((name) => name.startsWith(MCP));
      const searches = Array.from({ length: Math.ceil(names.length / SEARCH_SIZE) }, (_, index) =>
        deferred.load(names.slice(index * SEARCH_SIZE, (index + 1) * SEARCH_SIZE)),
      );
      const { request } = await talk.call(searches);
      return request.tools.filter(({ name }) => name.startsWith(MCP));
    },
  },
  deferred,
  mcp: {
    readResource: (server, uri) => ({ name: 'ReadMcpResourceTool', args: { server: nameOf(server), uri } }),
    prompt: (server, name) => `${prefixOf(server)}__${name}`,
    ownWait: { env: { MCP_CONNECTION_NONBLOCKING: '', MCP_CONNECT_TIMEOUT_MS: '' } },
  },

  hooks: { timeoutUnit: 'seconds' },
  hookBehaviour,
  commands: {
    syntax: 'markdown',
    placeholder: '$ARGUMENTS',
    prompt: ({ name, args, plugin }) => `/${plugin ? `${plugin}:` : ''}${name} ${args}`,
  },
  subagents: {
    listed: (request) =>
      bulletList(
        section(
          promptText(request),
          /Available agent types for the Agent tool:\n/,
          /\n\nWhen you launch|The following skills/,
        ),
      ),
    // It skips the hooks of a project's subagent until the user has trusted the folder, which a headless run does not ask.
    trust: ({ home, project }, { hasHooks }) =>
      hasHooks && { file: `${home}/.claude.json`, path: ['projects', project, 'hasTrustDialogAccepted'], value: true },
    choosesModel: true,
    spawn: ({ name }, prompt) => [
      { name: 'Agent', args: { subagent_type: name, description: 'Lab task', prompt, run_in_background: false } },
    ],
  },

  plugins: {
    formats: ['claude-plugin'],
    scopes: ['user', 'project'],
    install: ({ name, marketplace, scope, userConfig }) => ({
      commands: [
        ['claude', 'plugin', 'marketplace', 'add', marketplace.dir],
        [
          ...['claude', 'plugin', 'install', '--scope', scope, `${name}@${marketplace.name}`],
          ...Object.entries(userConfig).map(([key, value]) => `--config=${key}=${value}`),
        ],
      ],
    }),
    remove: ({ name, marketplace, scope }) => [
      ['claude', 'plugin', 'uninstall', '--scope', scope, `${name}@${marketplace.name}`],
    ],
  },
} satisfies Driver;
