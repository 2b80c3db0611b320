import { posix } from 'node:path';
import { stringify } from 'smol-toml';
import type { Driver, Listed } from '../../src/agents/driver.ts';
import { bulletList, promptText, section, toolDescription } from '../../src/agents/listing.ts';
import type { ModelRequest } from '../../src/model/dialect.ts';
import { sha256 } from '../../src/util/tree-diff.ts';
import { overAcp } from './acp.ts';
import { form, hookBehaviour } from './hooks.ts';

const WALL_TIME = /^Wall time: [\d.]+ seconds\n/;

/** The name under which it notes that a user has trusted a folder. */
function trustKey(project: string): string {
  const slug = posix.basename(project).replace(/[^\w.-]+/g, '-');
  return `wd_${slug.toLowerCase()}_${sha256(project).slice(0, 12)}`;
}

/** Each entry ends with its path, and the listing with the last of those. */
function listedSkills(request: ModelRequest): Listed[] {
  const listing = section(promptText(request), /Current available skills:\n/, /\n(?<=\n {2}Path: .*\n)(?!- |### )/);
  // A description may hold bullets of its own, so only a path ends an entry.
  return [...listing.matchAll(/^- (.*?)(?::\s(.*?))?:?\n {2}Path: ([^\n]*)/gms)].map(
    ([, name = '', description, path = '']) => ({
      name,
      description,
      path: path.startsWith('/') ? path : undefined,
      builtIn: path.startsWith('builtin:'),
    }),
  );
}

export default {
  versions: { oldest: '2.1.0', megabytes: 120 },
  dialect: 'chat',
  quirks: ['unquoted-colon', 'name-missing'],
  overrides: [
    'an OpenAI-compatible model with a context of a million tokens, in place of a Kimi account',
    "the project is trusted: nobody is there to say so, and it skips an untrusted project's MCP servers",
    'auto mode over ACP, as in a headless turn: nobody is there to approve a tool',
    'no telemetry or update check: offline',
  ],
  setup: ({ home, project, modelUrl, model = 'lab-model' }) => ({
    env: { KIMI_CODE_NO_AUTO_UPDATE: '1' },
    files: {
      [`${home}/.kimi-code/workspace-trust/${trustKey(project)}`]: JSON.stringify({ root: project, trustedAt: 0 }),
      [`${home}/.kimi-code/config.toml`]: stringify({
        default_model: 'lab',
        telemetry: false,
        providers: { lab: { type: 'openai', base_url: `${modelUrl}/v1`, api_key: 'dummy' } },
        models: {
          // It withholds media from a model that is not declared to take them.
          lab: {
            provider: 'lab',
            model,
            max_context_size: 1_000_000,
            capabilities: ['tool_use', 'image_in', 'audio_in'],
          },
        },
      }),
    },
  }),
  start: { nodeFlags: [] },
  launch: ({ prompt }) => ['kimi', `--prompt=${prompt}`],
  resume: ({ prompt }) => ['kimi', '--continue', `--prompt=${prompt}`],
  // A headless turn is always in auto mode.
  conversation: overAcp('auto'),
  approvals: overAcp('default'),
  // A headless turn also writes there what each command prints.
  complaints: (stderr) =>
    /^To resume this session/m.test(stderr) ? (stderr.match(/^Warning: .*(\n[ \]].*)*/gm) ?? []).join('\n') : stderr,
  unwrap: (result) => ({
    text: result.replace(WALL_TIME, ''),
    isError: result.replace(WALL_TIME, '').startsWith('<system>ERROR: '),
  }),
  shell: (command) => ({ name: 'Bash', args: { command } }),

  files: {
    read: (path) => ({ name: 'Read', args: { path } }),
    write: ({ path, after }) => ({ name: 'Write', args: { path, content: after } }),
    edit: (edit) => ({ name: 'Edit', args: { path: edit.path, old_string: edit.old, new_string: edit.new } }),
  },

  skills: { listed: listedSkills, use: ({ name }) => ({ name: 'Skill', args: { skill: name } }) },
  hooks: { timeoutUnit: 'seconds', form },
  hookBehaviour,
  commands: {
    lacks: 'Kimi Code has slash commands only in its terminal UI, and only from a plugin in its own format.',
    inUi: true,
  },
  subagents: {
    listed: (request) => bulletList(section(toolDescription(request, 'Agent'), /Available agent types.*\n/, /(?!)/)),
    spawn: ({ name }, prompt) => [{ name: 'Agent', args: { subagent_type: name, description: 'Lab task', prompt } }],
  },
} satisfies Driver;
