import type { Driver } from '../../src/agents/driver.ts';
import { promptText, taggedList } from '../../src/agents/listing.ts';
import type { Scope } from '../../src/install/client-schema.ts';
import { callTool, discover, readResource, unwrap, waitFor } from './code-mode.ts';
import { hookBehaviour } from './hooks.ts';
import { rpc } from './rpc.ts';
import { versions } from './versions.ts';

const PI = ['pi', '--approve'];

function manage(action: 'install' | 'remove', dir: string, scope: Scope): string[] {
  return ['pi', action, dir, ...(scope === 'project' ? ['--local', '--approve'] : [])];
}

export default {
  versions,
  dialect: 'chat',
  quirks: ['unquoted-colon'],
  overrides: [
    'an OpenAI-compatible model with a context of a million tokens: Pi has no default model of its own',
    "--approve: nobody is there to trust the project, and Pi reads none of a project's parts until then",
    'PI_OFFLINE=1: no update check or model catalogue',
  ],
  setup: ({ home, modelUrl, model = 'lab-model' }) => ({
    env: { PI_OFFLINE: '1' },
    files: {
      [`${home}/.pi/agent/models.json`]: JSON.stringify({
        providers: {
          lab: {
            baseUrl: `${modelUrl}/v1`,
            api: 'openai-completions',
            apiKey: 'dummy',
            // It withholds an image from a model that is not declared to see.
            models: [{ id: model, input: ['text', 'image'], contextWindow: 1_000_000 }],
          },
        },
      }),
      // Otherwise a key that is meant for the subject would make it choose that key's provider.
      [`${home}/.pi/agent/settings.json`]: JSON.stringify({ defaultProvider: 'lab', defaultModel: model }, null, 2),
    },
  }),
  start: { nodeFlags: [] },
  launch: ({ prompt }) => [...PI, '--print', '--', prompt],
  resume: ({ prompt }) => [...PI, '--continue', '--print', '--', prompt],
  conversation: { protocol: rpc, argv: () => [...PI, '--mode', 'rpc'] },
  approvals: { lacks: 'Pi asks for no approval before it runs a command or changes a file.' },
  shell: (command) => ({ name: 'bash', args: { command } }),
  waitFor,
  unwrap,

  files: {
    read: (path) => ({ name: 'read', args: { path } }),
    write: ({ path, after }) => ({ name: 'write', args: { path, content: after } }),
    edit: (edit) => ({ name: 'edit', args: { path: edit.path, edits: [{ oldText: edit.old, newText: edit.new }] } }),
  },

  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    // Pi has no tool for skills: the model reads the file.
    use: ({ path }) => ({ name: 'read', args: { path } }),
    typed: ({ name }) => `/skill:${name}`,
  },
  tools: { discover, call: callTool },
  mcp: { readResource },
  hooks: { lacks: 'Pi runs no command hooks: its hooks are functions in extensions.' },
  hookBehaviour,
  commands: {
    syntax: 'markdown',
    placeholder: '$ARGUMENTS',
    prompt: ({ name, args }) => `/${name} ${args}`,
    hint: 'Pi reads no subfolders of its prompts folder, so it has no command with a colon in its name.',
  },
  subagents: { lacks: 'Pi has no subagents.' },

  plugins: {
    formats: ['npm-package'],
    scopes: ['user', 'project'],
    install: ({ dir, scope }) => ({ commands: [manage('install', dir, scope)] }),
    remove: ({ dir, scope }) => [manage('remove', dir, scope)],
  },
} satisfies Driver;
