import { stringify } from 'smol-toml';
import type { Driver } from '../../src/agents/driver.ts';
import { promptText, section } from '../../src/agents/listing.ts';
import { mcpCommands } from '../../src/agents/server-commands.ts';
import { shellQuote } from '../../src/util/text.ts';
import { appServer } from './app-server.ts';
import { applyPatch, callTool, discover, readResource, shell, unwrap, waitFor } from './code-mode.ts';
import { hookBehaviour } from './hooks.ts';
import { editPatch, writePatch } from './patch.ts';
import { ui } from './ui.ts';
import { versions } from './versions.ts';

const UNATTENDED = ['--skip-git-repo-check', '--trust', '--dangerously-bypass-hook-trust'];
/** `codex exec` writes the whole turn to stderr, with each command and its output. */
const TRANSCRIPT = /^(OpenAI Codex v.*|exec)$/m;
const COMPLAINT =
  /^(?:\d{4}-\S+Z +(?:ERROR|WARN) |ERROR: |warning: (?!`--dangerously)|hook: \w+ (?=Failed|Blocked|Stopped)|thread '|memory allocation ).*/gm;

export default {
  versions,
  dialect: 'responses',
  quirks: ['byte-order-mark', 'skill-file-link', 'name-format', 'hook-async'],
  overrides: [
    'approval_policy=never, --trust, --dangerously-bypass-hook-trust: nobody is there to approve tools, the project or hooks',
    "sandbox_mode=danger-full-access: Codex's own sandbox cannot start inside a container",
    'mcp_optional_startup_grace_ms=0: the first request waits for slow servers',
    'no update check, analytics or retries: offline',
  ],
  setup: ({ home, modelUrl, model }) => ({
    env: {},
    files: {
      [`${home}/.codex/config.toml`]: stringify({
        model,
        model_provider: 'lab',
        approval_policy: 'never',
        sandbox_mode: 'danger-full-access',
        check_for_update_on_startup: false,
        mcp_optional_startup_grace_ms: 0,
        analytics: { enabled: false },
        model_providers: {
          lab: {
            name: 'lab',
            base_url: `${modelUrl}/v1`,
            wire_api: 'responses',
            request_max_retries: 0,
            stream_max_retries: 0,
          },
        },
      }),
    },
  }),
  launch: ({ prompt }) => ['codex', 'exec', ...UNATTENDED, '--', prompt],
  resume: ({ prompt }) => ['codex', 'exec', 'resume', '--last', ...UNATTENDED, '--', prompt],
  // Under `never` it would also decline a server's questions by itself.
  conversation: appServer({ granular: { sandbox_approval: false, rules: false, mcp_elicitations: true } }),
  // Its default policy leaves it to Codex's own sandbox to say what needs an approval, and that sandbox is off.
  approvals: appServer('untrusted'),
  ownFiles: /^~\/\.codex\/skills\/\.system\//,
  ownHosts: /(^|\.)(chatgpt|github)\.com$/,
  ui,
  serverCommands: mcpCommands('codex'),
  // Its UI asks for a title with all tools on offer.
  sideReply: ({ body }) =>
    /"required":\["title"\]/.test(JSON.stringify(body.text ?? '')) ? '{"title":"Lab"}' : undefined,
  shell,
  waitFor,
  unwrap,
  complaints: (stderr) => (TRANSCRIPT.test(stderr) ? (stderr.match(COMPLAINT) ?? []).join('\n') : stderr),

  files: {
    // Codex has no tool for reading: the model uses the shell.
    read: (path, request) => shell(shellQuote(['cat', path]), request),
    write: (change, request) => applyPatch(writePatch(change), request),
    edit: (edit, request) => applyPatch(editPatch(edit), request),
  },

  skills: {
    listed(request) {
      const text = section(promptText(request), /<skills_instructions>/, /<\/skills_instructions>/);
      const roots = new Map([...text.matchAll(/^- `(\w+)` = `(.*)`$/gm)].map(([, alias, dir]) => [alias, dir]));
      return [...text.matchAll(/^- (.+?): (.*?) ?\(file: (.*)\)$/gm)].map(([, name = '', description, path = '']) => ({
        name,
        description: description || undefined,
        builtIn: roots.get(path.split('/')[0])?.endsWith('/.system') ?? false,
        path: path.replace(/^\w+(?=\/)/, (alias) => roots.get(alias) ?? alias),
      }));
    },
    // Codex has no tool for skills: the model reads the file.
    use: ({ path = '' }, request) => shell(shellQuote(['cat', path]), request),
  },

  tools: { discover, call: callTool },
  mcp: { readResource, ownWait: { flags: ['-c', 'mcp_optional_startup_grace_ms=1000'] } },

  hooks: { timeoutUnit: 'seconds' },
  hookBehaviour,
  commands: { lacks: 'Codex has no slash commands but its own.' },
  subagents: {
    file: ({ name, description, body }) => ({
      name: `${name}.toml`,
      text: stringify({ name, description, developer_instructions: body }),
    }),
    listed({ tools }) {
      const schema = tools.find(({ name }) => name === 'spawn_agent')?.schema as
        | { properties?: { agent_type?: { description?: string } } }
        | undefined;
      const roles = schema?.properties?.agent_type?.description ?? '';
      return [...roles.matchAll(/^(.+): \{\n(.*(?:\n(?!\}).*)*)\n\}/gm)].map(([, name = '', description]) => ({
        name,
        description,
      }));
    },
    unlisted: 'default',
    spawn: ({ name }, message, id) => [
      {
        namespace: 'collaboration',
        name: 'spawn_agent',
        args: { ...(name !== 'default' && { agent_type: name }), task_name: `task_${id}`, fork_turns: 'none', message },
      },
      { namespace: 'collaboration', name: 'wait_agent', args: { timeout_ms: 30_000 } },
    ],
  },

  plugins: {
    formats: ['codex-plugin', 'agent-plugin', 'claude-plugin'],
    scopes: ['user'],
    omits: { subagent: 'Codex loads no subagents from a plugin.' },
    install: ({ name, marketplace }) => ({
      commands: [
        ['codex', 'plugin', 'marketplace', 'add', marketplace.dir],
        ['codex', 'plugin', 'add', `${name}@${marketplace.name}`],
      ],
    }),
    remove: ({ name, marketplace }) => [['codex', 'plugin', 'remove', `${name}@${marketplace.name}`]],
  },
} satisfies Driver;
