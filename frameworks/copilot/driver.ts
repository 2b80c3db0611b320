import type { Driver } from '../../src/agents/driver.ts';
import { bulletList, promptText, section, taggedList, toolDescription } from '../../src/agents/listing.ts';
import { acp } from '../../src/agents/protocols/acp.ts';
import { mcpCommands } from '../../src/agents/server-commands.ts';
import { hookBehaviour } from './hooks.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

const replace = (path: string, old_str: string, new_str: string) => ({
  name: 'edit',
  args: { path, old_str, new_str },
});

export default {
  versions,
  dialect: 'chat',
  quirks: ['unquoted-colon', 'name-format', 'description-length', 'argument-hint'],
  overrides: [
    'COPILOT_OFFLINE=true with an OpenAI-compatible provider and a context of a million tokens, in place of a GitHub account',
    '--allow-all-tools, --trust-folder, trustedFolders: nobody is there to approve tools or the project',
    'COPILOT_AUTO_UPDATE=false: offline',
  ],
  setup: ({ home, project, modelUrl, model = 'lab-model' }) => ({
    // --trust-folder counts only for a new headless session.
    files: { [`${home}/.copilot/config.json`]: JSON.stringify({ trustedFolders: [project] }) },
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: model,
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '1000000',
    },
  }),
  start: { unpackVariable: 'COPILOT_PKG_CACHE_HOME' },
  launch: ({ prompt }) => ['copilot', '--allow-all-tools', '--trust-folder', `--prompt=${prompt}`],
  // Over ACP it loads no installed plugin unless its folder is named, so ACP serves only where it must.
  conversation: { resume: ({ prompt }) => ['copilot', '--allow-all-tools', '--continue', `--prompt=${prompt}`] },
  approvals: {
    protocol: acp,
    argv: ({ plugins }) => ['copilot', '--acp', ...plugins.flatMap((dir) => ['--plugin-dir', dir])],
  },
  ui,
  serverCommands: mcpCommands('copilot'),
  shell: (command) => ({ name: 'bash', args: { command, description: 'Lab step' } }),

  files: {
    read: (path) => ({ name: 'view', args: { path } }),
    // `create` refuses a file that exists.
    write: ({ path, before, after }) =>
      before === undefined ? { name: 'create', args: { path, file_text: after } } : replace(path, before, after),
    edit: (edit) => replace(edit.path, edit.old, edit.new),
    needsFolder: true,
  },

  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    use: ({ name }) => ({ name: 'skill', args: { skill: name } }),
  },
  // With a provider of the user's own it sends no image from a tool, even under the id of a model that sees.
  mcp: { unshown: ['image'] },
  hooks: { timeoutUnit: 'seconds' },
  hookBehaviour,
  commands: { lacks: 'Copilot CLI expands no slash commands in a headless run.', inUi: true },
  subagents: {
    file: ({ name }) => ({ name: `${name}.agent.md` }),
    listed: (request) =>
      bulletList(section(toolDescription(request, 'task'), /Available agent.*\n/, /(?!)/).replaceAll('**', '')),
    spawn: ({ name }, prompt, id) => [
      { name: 'task', args: { agent_type: name, name: `task-${id}`, description: 'Lab task', prompt, mode: 'sync' } },
    ],
  },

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
