import type { Driver, Listed } from '../../src/agents/driver.ts';
import { toolDescription } from '../../src/agents/listing.ts';
import { records } from '../../src/model/dialect.ts';
import { asRecord, parseJson } from '../../src/util/json.ts';
import { files } from './files.ts';
import { events, form, hookBehaviour } from './hooks.ts';

const PROVIDER = 'openai-compatible';

/** Its ACP mode answers `session/new` with "Authentication required". */
const NEEDS_ACCOUNT = {
  lacks:
    'Outside its terminal UI, Cline holds a conversation and asks for approvals only over ACP, which needs a sign-in.',
  withAccount: true,
} as const;

/** Its own tools answer in JSON that repeats what was asked. A server's result is passed on as JSON too. */
function unwrap(result: string): { text: string; isError: boolean } {
  const parsed = parseJson(result);
  const { query, success, result: output, error, content, isError, ...rest } = asRecord([parsed].flat()[0]);
  if (query !== undefined && typeof output === 'string')
    return { text: output || String(error ?? ''), isError: success === false };
  if (!Array.isArray(content)) return { text: result, isError: error !== undefined };
  const blocks = records(content).map((block) => (block.type === 'text' ? String(block.text) : JSON.stringify(block)));
  const beside = Object.keys(rest).length > 0 ? [JSON.stringify(rest)] : [];
  return { text: [...blocks, ...beside].join('\n'), isError: isError === true };
}

/** It makes a tool of each subagent. */
type ListedTool = Listed & { tool?: string };

export default {
  versions: { oldest: '3.0.76', megabytes: 450 },
  dialect: 'chat',
  quirks: ['unquoted-colon'],
  overrides: [
    'an OpenAI-compatible provider with a context of a million tokens, in place of a Cline account',
    '--act: the mode of its terminal UI and of editors, where a headless run would offer fewer tools and no subagents',
    '--auto-approve true: nobody is there to approve a tool',
    'CLINE_SESSION_BACKEND_MODE=local: no daemon, which would run later turns with the variables of the first',
    'no telemetry or update check: offline',
  ],
  setup: ({ home, modelUrl, model = 'lab-model' }) => ({
    env: {
      CLINE_NO_AUTO_UPDATE: '1',
      CLINE_TELEMETRY_DISABLED: '1',
      CLINE_SESSION_BACKEND_MODE: 'local',
    },
    files: {
      [`${home}/.cline/data/settings/providers.json`]: JSON.stringify({
        version: 1,
        lastUsedProvider: PROVIDER,
        providers: {
          [PROVIDER]: {
            settings: { provider: PROVIDER, apiKey: 'dummy', model, baseUrl: `${modelUrl}/v1` },
            updatedAt: new Date(0).toISOString(),
            tokenSource: 'manual',
          },
        },
      }),
      // This is where a model's size and what it can see are declared.
      [`${home}/.cline/data/settings/models.json`]: JSON.stringify({
        version: 1,
        providers: {
          [PROVIDER]: { models: { [model]: { contextWindow: 1_000_000, capabilities: ['tools', 'images'] } } },
        },
      }),
    },
  }),
  // It takes a single word for a mistyped command.
  launch: ({ prompt }) => ['cline', '--act', '--auto-approve', 'true', '--', /\s/.test(prompt) ? prompt : `${prompt} `],
  conversation: NEEDS_ACCOUNT,
  approvals: NEEDS_ACCOUNT,
  ownHosts: /(^|\.)cline\.bot$/,
  unwrap,
  shell: (command) => ({ name: 'run_commands', args: { commands: [command] } }),

  files,

  skills: {
    listed: (request) =>
      (/ Available skills: (.*)\.$/s.exec(toolDescription(request, 'skills'))?.[1]?.split(', ') ?? []).map((name) => ({
        name,
      })),
    use: ({ name }) => ({ name: 'skills', args: { skill: name } }),
  },
  hooks: { events, timeoutUnit: 'seconds', form },
  hookBehaviour,
  commands: {
    syntax: 'markdown',
    placeholder: '$ARGUMENTS',
    prompt: ({ name, args }) => `/${name} ${args}`,
    hint: 'Cline reads no workflows from subfolders, and calls one by the `name` in its frontmatter if it has one.',
  },
  subagents: {
    file: ({ name }) => ({ name: `${name}.yml` }),
    listed: ({ tools }) =>
      tools.flatMap((tool) => {
        const [, name, description] = /^Use the "(.*?)" subagent: (.*)$/s.exec(tool.description ?? '') ?? [];
        return name && tool.name.startsWith('subagent_') ? { name, description, tool: tool.name } : [];
      }),
    spawn: ({ name, tool = `subagent_${name}` }: ListedTool, prompt) => [{ name: tool, args: { prompt } }],
  },

  plugins: {
    formats: ['agent-plugin'],
    scopes: ['user'],
    install: ({ name }, { home }) => ({ copyTo: `${home}/.agents/plugins/${name}` }),
    remove: () => [],
  },
} satisfies Driver;
