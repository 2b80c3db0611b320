import { stringify } from 'smol-toml';
import type { Driver } from '../../src/agents/driver.ts';
import { promptText, section } from '../../src/agents/listing.ts';
import type { Call, ModelRequest, OfferedTool } from '../../src/model/dialect.ts';
import { shellQuote } from '../../src/util/text.ts';
import { appServer } from './app-server.ts';
import { editPatch, writePatch } from './patch.ts';

const OUTPUT_TOKENS = 200_000;

/** In code mode, Codex's default, the model has one tool that runs JavaScript, and calls all others from there. */
function script(request: ModelRequest, source: string): Call | undefined {
  const exec = request.tools.find(({ name }) => name === 'exec');
  return (
    exec && {
      name: exec.name,
      namespace: exec.namespace,
      args: `// @exec: {"max_output_tokens": ${OUTPUT_TOKENS}}\n${source}`,
    }
  );
}

function shell(cmd: string, request: ModelRequest): Call {
  const args = { cmd, login: false };
  return (
    script(request, `text((await tools.exec_command(${JSON.stringify(args)})).output)`) ?? {
      name: 'exec_command',
      args,
    }
  );
}

function applyPatch(patch: string, request: ModelRequest): Call {
  return (
    script(request, `text(await tools.apply_patch(${JSON.stringify(patch)}))`) ?? { name: 'apply_patch', args: patch }
  );
}

const isMcp = ({ name, namespace = name }: OfferedTool) => namespace.startsWith('mcp__');

export default {
  dialect: 'responses',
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
  launch: ({ prompt }) => [
    'codex',
    'exec',
    '--skip-git-repo-check',
    '--trust',
    '--dangerously-bypass-hook-trust',
    '--',
    prompt,
  ],
  conversation: appServer('never'),
  // Its default policy leaves it to Codex's own sandbox to say what needs an approval, and that sandbox is off.
  approvals: appServer('untrusted'),
  ownFiles: /^~\/\.codex\/skills\/\.system\//,
  ownHosts: /(^|\.)(chatgpt|github)\.com$/,
  shell,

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

  tools: {
    async discover(talk) {
      const list = script(talk.first, 'for (const tool of ALL_TOOLS) if (tool.name.startsWith("mcp__")) text(tool)');
      if (list) {
        const { results } = await talk.call([list]);
        return (results[0]?.text.match(/^\{"name":.*\}$/gm) ?? []).map((line) => JSON.parse(line));
      }
      const namespaces = talk.first.tools.some(({ name }) => name === 'tool_search')
        ? promptText(talk.first).match(/\bmcp__\w+/g)
        : [];
      const searches = [...new Set(namespaces)].map((query) => ({ name: 'tool_search', args: { query, limit: 1000 } }));
      return (await talk.call(searches)).request.tools.filter(isMcp);
    },
    call: ({ name, namespace }, args, request) =>
      script(request, `text(await tools[${JSON.stringify(name)}](${JSON.stringify(args)}))`) ?? {
        name,
        namespace,
        args,
      },
  },

  hooks: {
    places: { user: '~/.codex/hooks.json', project: '.codex/hooks.json' },
    shellTool: 'Bash',
    timeoutUnit: 'seconds',
  },
  commands: { lacks: '`codex exec` expands no slash commands.' },
  subagents: {
    places: { user: '~/.codex/agents', project: '.codex/agents' },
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
    spawn: ({ name }, message, id) => [
      {
        namespace: 'collaboration',
        name: 'spawn_agent',
        args: { agent_type: name, task_name: `task_${id}`, fork_turns: 'none', message },
      },
      { namespace: 'collaboration', name: 'wait_agent', args: { timeout_ms: 30_000 } },
    ],
  },
  instructions: { user: '~/.codex/AGENTS.md', project: 'AGENTS.md' },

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
