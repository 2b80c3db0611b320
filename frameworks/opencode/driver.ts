import { pathToFileURL } from 'node:url';
import type { Driver } from '../../src/agents/driver.ts';
import { bulletList, promptText, section, taggedList, toolDescription } from '../../src/agents/listing.ts';
import { acp } from '../../src/agents/protocols/acp.ts';
import { mcpCommands } from '../../src/agents/server-commands.ts';
import { hookBehaviour } from './hooks.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

const RUN = ['opencode', 'run', '--title', 'crosslab', '--auto'];
/** An agent withholds an image from a model that is not declared to see. */
const MODALITIES = { input: ['text', 'image', 'audio', 'pdf'], output: ['text'] };
const CONFIG = '.config/opencode';

/** After `--`, OpenCode reads a word such as 9.9 as a number, and crashes on it. */
const message = (text: string) => (text.startsWith('-') ? ['--', text] : [text]);

/** OpenCode installs its plugin library into each config folder, and waits for that, unless it seems to be there. */
function installedLibrary(dir: string): Record<string, string> {
  const dependencies = { '@opencode-ai/plugin': '*' };
  return {
    [`${dir}/package.json`]: JSON.stringify({ dependencies }),
    [`${dir}/package-lock.json`]: JSON.stringify({ packages: { '': { dependencies } } }),
    [`${dir}/node_modules/.keep`]: '',
  };
}

export default {
  versions,
  dialect: 'chat',
  quirks: ['name-missing', 'subagent-color', 'subagent-tools'],
  overrides: [
    'an OpenAI-compatible provider: OpenCode has no default model of its own',
    '--auto: nobody is there to approve a tool',
    '--title: no side request for a title',
    'no updates, model catalogue, language servers, default plugins or plugin library: offline',
  ],
  setup: ({ home, project, modelUrl, model = 'lab-model' }) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    },
    files: {
      ...installedLibrary(`${home}/${CONFIG}`),
      ...installedLibrary(`${project}/.opencode`),
      [`${home}/${CONFIG}/opencode.json`]: JSON.stringify(
        {
          model: `lab/${model}`,
          provider: {
            lab: {
              npm: '@ai-sdk/openai-compatible',
              options: { baseURL: `${modelUrl}/v1`, apiKey: 'dummy' },
              models: {
                [model]: { tool_call: true, modalities: MODALITIES, limit: { context: 200_000, output: 8000 } },
              },
            },
          },
        },
        null,
        2,
      ),
    },
  }),
  launch: ({ prompt }) => [...RUN, ...message(prompt)],
  conversation: { protocol: acp, argv: () => ['opencode', 'acp'] },
  approvals: {
    protocol: acp,
    argv: () => ['opencode', 'acp'],
    // By default it asks for neither.
    env: { OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', edit: 'ask' }) },
  },
  ui,
  serverCommands: { ...mcpCommands('opencode'), remove: undefined },
  shell: (command) => ({ name: 'bash', args: { command, description: 'Lab step' } }),

  files: {
    read: (filePath) => ({ name: 'read', args: { filePath } }),
    write: ({ path, after }) => ({ name: 'write', args: { filePath: path, content: after } }),
    edit: (edit) => ({ name: 'edit', args: { filePath: edit.path, oldString: edit.old, newString: edit.new } }),
  },

  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    use: ({ name }) => ({ name: 'skill', args: { name } }),
  },
  mcp: {
    readResource: ({ name }, uri) => ({ name: 'read_mcp_resource', args: { server: name, uri } }),
    prompt: (server, name) => [server.name, name].map((it) => it.replace(/[^\w-]/g, '_')).join(':'),
  },
  hooks: { lacks: 'OpenCode runs no command hooks: its hooks are JavaScript plugins.' },
  hookBehaviour,
  commands: {
    syntax: 'markdown',
    placeholder: '$ARGUMENTS',
    prompt: ({ name, args }) => `/${name.replaceAll(':', '/')} ${args}`,
    launch: ({ name, args }) => [...RUN, '--command', name.replaceAll(':', '/'), ...message(args)],
  },
  subagents: {
    listed: (request) => bulletList(section(toolDescription(request, 'task'), /Available agent types.*\n/, /(?!)/)),
    spawn: ({ name }, prompt) => [{ name: 'task', args: { subagent_type: name, description: 'Lab task', prompt } }],
  },

  plugins: {
    formats: ['opencode-plugin'],
    scopes: ['user', 'project'],
    install: ({ manifest = '', scope }, { home, project }) => ({
      settings: [
        {
          file: `${scope === 'user' ? `${home}/${CONFIG}` : project}/opencode.json`,
          path: ['plugin'],
          value: [pathToFileURL(manifest, { windows: false }).href],
        },
      ],
    }),
    remove: () => [],
  },
} satisfies Driver;
