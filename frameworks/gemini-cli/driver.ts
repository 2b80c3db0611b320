import type { AgentStart, Driver, Launch } from '../../src/agents/driver.ts';
import { promptText, taggedList } from '../../src/agents/listing.ts';
import { acp } from '../../src/agents/protocols/acp.ts';
import { mcpCommands } from '../../src/agents/server-commands.ts';
import { hookBehaviour } from './hooks.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

const gemini = ({ model }: AgentStart, ...flags: string[]) => ['gemini', ...(model ? ['-m', model] : []), ...flags];
const launch = (turn: Launch) => gemini(turn, '--approval-mode', 'yolo', `--prompt=${turn.prompt}`);

/** It asks a small model how hard the prompt is, to choose the model for it, and after 30 replies whether that is looping. */
const SIDE_REPLIES = [
  { complexity_reasoning: 'Scripted.', complexity_score: 100 },
  { unproductive_state_analysis: 'Scripted.', unproductive_state_confidence: 0 },
];

export default {
  versions,
  dialect: 'gemini',
  quirks: [
    'unquoted-colon',
    'name-missing',
    'name-format',
    'subagent-tools',
    'subagent-fields',
    'own-hook-events',
    'hook-timeout',
  ],
  overrides: [
    '--approval-mode yolo, GEMINI_CLI_TRUST_WORKSPACE=true: nobody is there to approve tools or the project',
    'GEMINI_CLI_NO_RELAUNCH=true: one process instead of two',
    'no usage statistics or update check: offline',
  ],
  setup: ({ home, modelUrl }) => ({
    env: {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
    files: {
      [`${home}/.gemini/settings.json`]: JSON.stringify(
        {
          security: { auth: { selectedType: 'gemini-api-key' } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        },
        null,
        2,
      ),
    },
  }),
  // Otherwise each shell call has V8 spend a second optimising a parser that is used once.
  start: { nodeFlags: ['--liftoff-only'] },
  launch,
  conversation: { resume: (turn) => [...launch(turn), '--resume', 'latest'] },
  approvals: {
    protocol: acp,
    argv: (start) => gemini(start, '--acp'),
    omits: {
      kinds: ['hook', 'command', 'subagent'],
      reason: 'Gemini CLI asks for approval only over ACP, where hooks, commands and subagents do not work.',
    },
  },
  sideReply({ body }) {
    const wanted = JSON.stringify(body.generationConfig ?? '');
    return JSON.stringify(SIDE_REPLIES.find((reply) => Object.keys(reply).every((key) => wanted.includes(key))));
  },
  ui,
  serverCommands: mcpCommands('gemini', { hasScopes: true, isProgramFirst: true }),
  shell: (command) => ({ name: 'run_shell_command', args: { command } }),

  files: {
    read: (file_path) => ({ name: 'read_file', args: { file_path } }),
    write: ({ path, after }) => ({ name: 'write_file', args: { file_path: path, content: after } }),
    edit: (edit) => ({
      name: 'replace',
      args: { file_path: edit.path, old_string: edit.old, new_string: edit.new, instruction: 'Replace it.' },
    }),
  },

  skills: {
    listed: (request) => taggedList(promptText(request), 'skill'),
    use: ({ name }) => ({ name: 'activate_skill', args: { name } }),
  },
  mcp: { readResource: (_, uri) => ({ name: 'read_mcp_resource', args: { uri } }), prompt: (_, name) => name },
  hooks: {
    events: {
      PreToolUse: 'BeforeTool',
      PostToolUse: 'AfterTool',
      UserPromptSubmit: 'BeforeAgent',
      Stop: 'AfterAgent',
      PreCompact: 'PreCompress',
    },
    timeoutUnit: 'milliseconds',
  },
  hookBehaviour,
  commands: {
    syntax: 'toml',
    placeholder: '{{args}}',
    prompt: ({ name, args }) => `/${name} ${args}`,
    renamed: (name, plugin, scope) =>
      plugin ? `${plugin}:${name}` : `${scope === 'user' ? 'user' : 'workspace'}.${name}`,
    hint: "In a headless run, Gemini CLI puts a session-start hook's context in front of the prompt, which then no longer starts with a slash.",
  },
  subagents: {
    trust: ({ home, project }, { name }, value) => ({
      file: `${home}/.gemini/acknowledgments/agents.json`,
      path: [project, name],
      value,
    }),
    listed: (request) => taggedList(promptText(request), 'subagent'),
    choosesModel: true,
    spawn: ({ name }, prompt) => [{ name: 'invoke_agent', args: { agent_name: name, prompt } }],
    finish: { name: 'complete_task', args: { result: 'Done.' } },
  },

  plugins: {
    formats: ['gemini-extension'],
    scopes: ['user'],
    install: ({ dir }) => ({ commands: [['gemini', 'extensions', 'install', dir, '--consent', '--skip-settings']] }),
    remove: ({ name }) => [['gemini', 'extensions', 'uninstall', name]],
  },
} satisfies Driver;
