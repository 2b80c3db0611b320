import { stringify } from 'yaml';
import type { Driver } from '../../src/agents/driver.ts';
import { toolDescription } from '../../src/agents/listing.ts';
import { shellQuote } from '../../src/util/text.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

export default {
  versions,
  dialect: 'chat',
  quirks: ['byte-order-mark', 'unquoted-colon', 'name-missing'],
  overrides: [
    'an OpenAI-compatible model with a context of a million tokens: Continue has no default model of its own',
    '--auto: nobody is there to approve a tool',
    'no telemetry: offline',
  ],
  setup: ({ home, path, modelUrl, model = 'lab-model' }) => ({
    env: { CONTINUE_METRICS_ENABLED: '0', CONTINUE_CLI_ENABLE_TELEMETRY: '0' },
    files: {
      // It runs commands in a login shell, and /etc/profile replaces the PATH.
      [`${home}/.profile`]: `export PATH=${shellQuote([path])}\n`,
      [`${home}/.continue/config.yaml`]: stringify({
        name: 'lab',
        version: '1.0.0',
        schema: 'v1',
        models: [
          {
            name: model,
            provider: 'openai',
            model,
            apiBase: `${modelUrl}/v1`,
            apiKey: 'dummy',
            roles: ['chat'],
            defaultCompletionOptions: { contextLength: 1_000_000 },
          },
        ],
      }),
    },
  }),
  start: { nodeFlags: [] },
  launch: ({ prompt }) => ['cn', '--auto', '-p', '--', prompt],
  conversation: { resume: ({ prompt }) => ['cn', '--auto', '--resume', '-p', '--', prompt] },
  approvals: { lacks: "Continue's CLI asks for approval only in its terminal UI." },
  ui,
  shell: (command) => ({ name: 'Bash', args: { command } }),

  files: {
    read: (filepath) => ({ name: 'Read', args: { filepath } }),
    write: ({ path, after }) => ({ name: 'Write', args: { filepath: path, content: after } }),
    edit: (edit) => ({ name: 'Edit', args: { file_path: edit.path, old_string: edit.old, new_string: edit.new } }),
    readsFirst: true,
  },

  skills: {
    listed: (request) =>
      toolDescription(request, 'Skills')
        .split(/^name: (?=.*\ndescription: )/m)
        .slice(1)
        .map((entry) => {
          const [name = '', description] = entry.split(/\ndescription: (.*)/s);
          return { name, description };
        }),
    use: ({ name }) => ({ name: 'Skills', args: { skill_name: name } }),
  },
  hooks: { lacks: "Continue's CLI fires no hooks." },
  commands: { lacks: "Continue's CLI expands no slash commands in a headless run.", inUi: true },
  subagents: { lacks: "Continue's CLI has no subagent files." },
} satisfies Driver;
