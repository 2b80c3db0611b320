import { type Driver, promptText, taggedList } from 'crosslab/driver';

export default {
  dialect: 'chat',
  overrides: [
    'an OpenAI-compatible provider: Crush has no default model of its own',
    'no provider updates or metrics: offline',
  ],
  ownHosts: /^api\.github\.com$/,
  quirks: [],

  setup: ({ home, modelUrl, model = 'lab-model' }) => ({
    env: { CRUSH_DISABLE_PROVIDER_AUTO_UPDATE: '1', CRUSH_DISABLE_METRICS: '1' },
    files: {
      [`${home}/.config/crush/crush.json`]: JSON.stringify({
        providers: {
          lab: {
            type: 'openai-compat',
            base_url: `${modelUrl}/v1`,
            api_key: 'dummy',
            models: [
              { id: model, name: model, context_window: 200_000, default_max_tokens: 8000, supports_attachments: true },
            ],
          },
        },
        models: { large: { provider: 'lab', model }, small: { provider: 'lab', model } },
      }),
    },
  }),
  launch: ({ prompt }) => ['crush', 'run', '--quiet', '--', prompt],

  shell: (command) => ({ name: 'bash', args: { command, description: 'Lab step' } }),
  files: {
    read: (file_path) => ({ name: 'view', args: { file_path } }),
    write: ({ path, after }) => ({ name: 'write', args: { file_path: path, content: after } }),
    edit: (edit) => ({ name: 'edit', args: { file_path: edit.path, old_string: edit.old, new_string: edit.new } }),
    readsFirst: true,
  },
  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    // Crush has no tool for skills: the model reads the file.
    use: ({ path }) => ({ name: 'view', args: { file_path: path } }),
  },

  conversation: { lacks: '`crush run` starts a new session each time.', inUi: true },
  approvals: { lacks: '`crush run` approves every tool by itself.', inUi: true },
  hooks: { lacks: 'Crush 0.46 has no hooks.' },
  commands: { lacks: 'Crush offers commands only in its terminal UI.', inUi: true },
  subagents: { lacks: 'Crush has no subagent files.' },
} satisfies Driver;
