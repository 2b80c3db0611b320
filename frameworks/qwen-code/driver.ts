import type { Driver } from '../../src/agents/driver.ts';
import { bulletList, promptText, section, taggedList, toolDescription } from '../../src/agents/listing.ts';
import { acp } from '../../src/agents/protocols/acp.ts';
import { mcpCommands } from '../../src/agents/server-commands.ts';
import { hookBehaviour } from './hooks.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

const SEARCHES_IN_ONE_REPLY = 20;

const overAcp = (approvalMode: string) => ({
  protocol: acp,
  argv: () => ['qwen', '--acp', '--approval-mode', approvalMode],
  // A headless run waits for the servers by itself. A session over ACP would start without their tools.
  env: { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' },
});

export default {
  versions,
  dialect: 'chat',
  quirks: ['skill-file-link', 'name-missing', 'name-format'],
  overrides: [
    'an OpenAI-compatible model, in place of a Qwen account',
    '--approval-mode yolo: nobody is there to approve a tool',
    'QWEN_CODE_NO_RELAUNCH=true: one process instead of two',
    'no automatic memory or follow-up suggestions: they make side requests after the turn',
    'no usage statistics, update check or sleep inhibitor: offline',
  ],
  setup: ({ home, modelUrl, model = 'lab-model' }) => ({
    env: {
      OPENAI_API_KEY: 'dummy',
      OPENAI_BASE_URL: `${modelUrl}/v1`,
      OPENAI_MODEL: model,
      QWEN_CODE_NO_RELAUNCH: 'true',
      QWEN_CODE_SUPPRESS_YOLO_WARNING: '1',
    },
    files: {
      [`${home}/.qwen/settings.json`]: JSON.stringify(
        {
          security: { auth: { selectedType: 'openai' } },
          // It withholds an image from a model that is not declared to see.
          model: { generationConfig: { modalities: { image: true, audio: true, pdf: true } } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, preventSystemSleep: false },
          ui: { enableFollowupSuggestions: false },
          memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
        },
        null,
        2,
      ),
    },
  }),
  // Otherwise each shell call has V8 spend a second optimising a parser that is used once.
  start: { nodeFlags: ['--liftoff-only'] },
  launch: ({ prompt }) => ['qwen', '--approval-mode', 'yolo', `--prompt=${prompt}`],
  resume: ({ prompt }) => ['qwen', '--approval-mode', 'yolo', '--continue', `--prompt=${prompt}`],
  conversation: overAcp('yolo'),
  approvals: overAcp('default'),
  ui,
  serverCommands: mcpCommands('qwen', { hasScopes: true, isProgramFirst: true }),
  shell: (command) => ({ name: 'run_shell_command', args: { command } }),

  files: {
    read: (file_path) => ({ name: 'read_file', args: { file_path } }),
    write: ({ path, after }) => ({ name: 'write_file', args: { file_path: path, content: after } }),
    edit: (edit) => ({ name: 'edit', args: { file_path: edit.path, old_string: edit.old, new_string: edit.new } }),
    readsFirst: true,
    unchanged: /^\[File .* unchanged since last read/,
  },

  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    use: ({ name }) => ({ name: 'skill', args: { skill: name } }),
    typed: ({ name, plugin }) => `/${plugin ? `${plugin}:` : ''}${name}`,
  },
  tools: {
    async discover(talk) {
      const names = [...promptText(talk.first).matchAll(/^- "(mcp__[^"]+)"/gm)].map(([, name]) => name);
      // One search each, and a few in a reply, because long results are cut.
      const results = [];
      for (let at = 0; at < names.length; at += SEARCHES_IN_ONE_REPLY) {
        const some = names.slice(at, at + SEARCHES_IN_ONE_REPLY);
        results.push(
          ...(await talk.call(some.map((name) => ({ name: 'tool_search', args: { query: `select:${name}` } }))))
            .results,
        );
      }
      const found = results
        .flatMap((result) => [...(result?.text.matchAll(/^<function>(.*)<\/function>$/gm) ?? [])])
        .map(([, json = '']) => JSON.parse(json))
        .map(({ name, description, parametersJsonSchema }) => ({ name, description, schema: parametersJsonSchema }));
      return [...talk.last.tools.filter(({ name }) => name.startsWith('mcp__')), ...found];
    },
    call: ({ name }, args, { tools }) =>
      tools.some((tool) => tool.name === name)
        ? { name, args }
        : { name: 'tool_call', args: { name, arguments: args } },
  },
  mcp: {
    readResource: ({ name }, uri) => ({
      name: 'tool_call',
      args: { name: 'read_mcp_resource', arguments: { server_name: name, uri } },
    }),
    prompt: (_, name) => name,
  },
  hooks: { timeoutUnit: 'milliseconds' },
  hookBehaviour,
  commands: {
    syntax: 'markdown',
    placeholder: '{{args}}',
    prompt: ({ name, args }) => `/${name} ${args}`,
    renamed: (name, plugin) => (plugin ? `${plugin}.${name}` : name),
  },
  subagents: {
    listed: (request) =>
      bulletList(
        section(toolDescription(request, 'agent'), /Available agent types.*\n/, /\n\nWhen using/).replaceAll('**', ''),
      ),
    spawn: ({ name }, prompt) => [
      { name: 'agent', args: { subagent_type: name, description: 'Lab task', prompt, run_in_background: false } },
    ],
  },

  plugins: {
    formats: ['qwen-extension', 'agent-plugin', 'gemini-extension', 'claude-plugin'],
    scopes: ['user', 'project'],
    install({ dir, name, manifest, isMarketplace, marketplace, scope, answers }, { home }) {
      // Given a marketplace and no name, Qwen Code asks which plugin is meant.
      const source = !manifest ? `${marketplace.dir}:${name}` : isMarketplace ? `${dir}:${name}` : dir;
      return {
        commands: [['qwen', 'extensions', 'install', source, '--consent', '--scope', scope]],
        creates: `${home}/.qwen/extensions/${name}`,
        ...(answers.length > 0 && { input: answers.map((it) => `${it}\n`).join('') }),
      };
    },
    remove: ({ name }) => [['qwen', 'extensions', 'uninstall', name]],
  },
} satisfies Driver;
