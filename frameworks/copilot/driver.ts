import type { Driver } from '../../src/agents/driver.ts';
import { bulletList, promptText, section, taggedList, toolDescription } from '../../src/agents/listing.ts';

export default {
  dialect: 'chat',
  overrides: [
    'COPILOT_OFFLINE=true with an OpenAI-compatible provider, in place of a GitHub account',
    '--allow-all-tools, --trust-folder: nobody is there to approve tools or the project',
    'COPILOT_AUTO_UPDATE=false: offline',
  ],
  setup: ({ modelUrl, model = 'lab-model' }) => ({
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: model,
    },
  }),
  start: { unpackVariable: 'COPILOT_PKG_CACHE_HOME' },
  launch: ({ prompt }) => ['copilot', '--allow-all-tools', '--trust-folder', `--prompt=${prompt}`],
  shell: (command) => ({ name: 'bash', args: { command, description: 'Lab step' } }),

  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    use: ({ name }) => ({ name: 'skill', args: { skill: name } }),
  },
  hooks: {
    places: { user: '~/.copilot/hooks/hooks.json', project: '.github/hooks/hooks.json' },
    shellTool: 'Bash',
    timeoutUnit: 'seconds',
  },
  commands: { lacks: 'Copilot CLI expands no slash commands in a headless run.' },
  subagents: {
    places: { user: '~/.copilot/agents', project: '.github/agents' },
    file: ({ name }) => ({ name: `${name}.agent.md` }),
    listed: (request) =>
      bulletList(section(toolDescription(request, 'task'), /Available agent.*\n/, /(?!)/).replaceAll('**', '')),
    spawn: ({ name }, prompt, id) => [
      { name: 'task', args: { agent_type: name, name: `task-${id}`, description: 'Lab task', prompt, mode: 'sync' } },
    ],
  },
  instructions: { user: '~/.copilot/copilot-instructions.md', project: '.github/copilot-instructions.md' },

  plugins: {
    formats: ['agent-plugin', 'claude-plugin'],
    scopes: ['user'],
    install: ({ name, marketplace }) => ({
      commands: [
        ['copilot', 'plugin', 'marketplace', 'add', marketplace.dir],
        ['copilot', 'plugin', 'install', `${name}@${marketplace.name}`],
      ],
    }),
    remove: ({ name, marketplace }) => [['copilot', 'plugin', 'uninstall', `${name}@${marketplace.name}`]],
  },
} satisfies Driver;
