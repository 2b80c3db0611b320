import { stringify } from 'smol-toml';
import type { Driver, Listed } from '../../src/agents/driver.ts';
import { promptText, section } from '../../src/agents/listing.ts';
import { acp } from '../../src/agents/protocols/acp.ts';
import type { ModelRequest } from '../../src/model/dialect.ts';
import { hookBehaviour } from './hooks.ts';
import { discover } from './tool-search.ts';

const HEADLESS = ['grok', '--always-approve'];

const read = (target_file: string) => ({ name: 'read_file', args: { target_file } });

/** `- name: description`, then `Use when:` and `Absolute path:` on lines of their own. */
function skillsIn(request: ModelRequest): Listed[] {
  const listing = section(
    promptText(request),
    /The following skills are available for use:\n/,
    /\nThe following workflows are available|<\/system-reminder>/,
  );
  return [...listing.matchAll(/^- (\S+?)(?::\s(.*?))?\n\s*Absolute path: ([^\n]*)/gms)].map(
    ([, name = '', description, path]) => ({ name, description, path, label: '\n  Use when:' }),
  );
}

export default {
  versions: { oldest: '1.0.41', megabytes: 160 },
  dialect: 'chat',
  quirks: ['byte-order-mark', 'description-length'],
  overrides: [
    'an OpenAI-compatible model, in place of an xAI account',
    '--always-approve, trusted_folders.toml: nobody is there to approve tools or the project',
    'permission.ask: where it is to ask, it does so before touch and mkdir too',
    'no turn summary, title refresh or recap: they make side requests after the turn',
    'the model searches for tools again until no server is connecting: Grok starts a turn without slow servers',
    'no update check: offline',
  ],
  setup: ({ home, project, modelUrl, model = 'lab-model' }) => ({
    env: {},
    files: {
      [`${home}/.grok/config.toml`]: stringify({
        cli: { auto_update: false },
        features: { turn_summary: false, title_refresh: false, session_recap: false },
        permission: { ask: ['Bash(touch *)', 'Bash(mkdir *)'] },
        models: { default: 'lab', session_summary: 'lab' },
        model: { lab: { model, base_url: `${modelUrl}/v1`, api_key: 'dummy', context_window: 200_000 } },
      }),
      // --trust is no flag of `grok agent`.
      [`${home}/.grok/trusted_folders.toml`]: stringify({ folders: { [project]: { trusted: true } } }),
    },
  }),
  launch: ({ prompt }) => [...HEADLESS, `--single=${prompt}`],
  resume: ({ prompt }) => [...HEADLESS, '--continue', `--single=${prompt}`],
  conversation: { protocol: acp, argv: () => ['grok', 'agent', '--always-approve', 'stdio'] },
  approvals: { protocol: acp, argv: () => ['grok', 'agent', 'stdio'] },
  // A subagent's request for a title quotes its task, and would be taken for the subagent itself.
  sideReply: ({ body }) => (body.tool_choice ? 'Lab session' : undefined),
  shell: (command) => ({ name: 'run_terminal_command', args: { command, description: 'Lab step' } }),

  files: {
    read,
    write: ({ path, after }) => ({ name: 'write', args: { file_path: path, content: after } }),
    edit: (edit) => ({
      name: 'search_replace',
      args: { file_path: edit.path, old_string: edit.old, new_string: edit.new },
    }),
  },

  skills: {
    listed: skillsIn,
    use: ({ path = '' }) => read(path),
    typed: ({ name, plugin }) => `/${plugin ? `${plugin}:` : ''}${name}`,
  },
  tools: {
    discover,
    call: ({ name }, args) => ({ name: 'use_tool', args: { tool_name: name, tool_input: args } }),
  },
  hooks: { timeoutUnit: 'seconds' },
  hookBehaviour,
  commands: {
    syntax: 'markdown',
    placeholder: '$ARGUMENTS',
    prompt: ({ name, args }) => `/${name} ${args}`,
    renamed: (name, plugin, scope) => `${plugin ?? (scope === 'user' ? 'user' : 'local')}:${name}`,
  },
  subagents: {
    lacks: 'Grok Build names no subagent to its model, and the tool that starts one offers no choice of type.',
    own: {
      name: 'general-purpose',
      spawn: (_, prompt) => [{ name: 'spawn_subagent', args: { description: 'Lab task', prompt, background: false } }],
    },
  },

  plugins: {
    formats: ['claude-plugin'],
    omits: { hook: "Grok Build runs a plugin's hooks only after its user has typed /reload-plugins in that session." },
    scopes: ['user'],
    install: ({ dir }) => ({ commands: [['grok', 'plugin', 'install', dir, '--trust']] }),
    list: ['grok', 'plugin', 'list'],
    remove({ name, manifest, dir }, listing) {
      // With no manifest, its name is its folder's and a hash.
      const line = manifest ? undefined : listing.split('\n').find((it) => it.includes(`[local: ${dir}]`));
      return [['grok', 'plugin', 'uninstall', /^\s*(\S+):/.exec(line ?? '')?.[1] ?? name, '--confirm']];
    },
  },
} satisfies Driver;
