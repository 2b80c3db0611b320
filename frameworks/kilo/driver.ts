/** Kilo's CLI is a fork of OpenCode. Only what differs is here. */
import { pathToFileURL } from 'node:url';
import type { Driver, DriverContext } from '../../src/agents/driver.ts';
import { acp } from '../../src/agents/protocols/acp.ts';
import opencode from '../opencode/driver.ts';
import { versions } from './versions.ts';

const CONFIG = '.config/kilo';

const asKilo = ([, ...args]: string[]) => ['kilo', ...args];

/** OpenCode's variables and files, under Kilo's names. */
function renamedSetup({ home, project, ...context }: DriverContext) {
  const { env, files } = opencode.setup({ ...context, home: '~', project: '.' });
  const pathOf = (path: string) =>
    (path.startsWith('~') ? home : project) + path.slice(1).replaceAll('opencode', 'kilo');
  return {
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace('OPENCODE', 'KILO'), value])),
    files: Object.fromEntries(
      Object.entries(files).map(([path, text]) => [pathOf(path), text.replace('@opencode-ai/', '@kilocode/')]),
    ),
  };
}

const overAcp = (permissions: Record<string, 'allow' | 'ask'>) => ({
  protocol: acp,
  argv: () => ['kilo', 'acp'],
  env: {
    KILO_PERMISSION: JSON.stringify(permissions),
    // It asks for a title after a turn has ended. Hooks fire for that, and what they add would look lost.
    KILO_CONFIG_CONTENT: JSON.stringify({ agent: { title: { disable: true } } }),
  },
});

export default {
  ...opencode,
  versions,
  overrides: [
    'an OpenAI-compatible provider, in place of a Kilo account',
    '--auto, and in a conversation bash=allow: nobody is there to approve a tool',
    '--title, and in a conversation no title agent: no side request for a title',
    'no updates, telemetry, model catalogue, language servers, default plugins or plugin library: offline',
  ],
  setup(context) {
    const { env, files } = renamedSetup(context);
    const catalogue = `${context.home}/.cache/kilo/no-models.json`;
    return {
      // Without a catalogue of ours, each start goes through the thousands of models in the one that it ships.
      env: { ...env, KILO_TELEMETRY_LEVEL: 'off', KILO_MODELS_PATH: catalogue },
      files: {
        ...files,
        [catalogue]: '{}',
        // Otherwise it takes the lab's config for an earlier release's, and rewrites it to allow every command.
        [`${context.home}/${CONFIG}/.bash-permission-migrated`]: '',
      },
    };
  },
  ownHosts: /(^|\.)kilo\.ai$/,
  launch: (turn) => asKilo(opencode.launch(turn)),
  conversation: overAcp({ bash: 'allow' }),
  // By default it asks before most commands, and before no change of a file.
  approvals: overAcp({ bash: 'ask', edit: 'ask' }),
  hooks: { lacks: 'Kilo Code runs no command hooks: its hooks are JavaScript plugins.' },
  commands: { ...opencode.commands, launch: (command) => asKilo(opencode.commands.launch(command)) },

  plugins: {
    ...opencode.plugins,
    install: ({ manifest = '', scope }, { home, project }) => ({
      settings: [
        {
          file: `${scope === 'user' ? `${home}/${CONFIG}` : project}/kilo.json`,
          path: ['plugin'],
          value: [pathToFileURL(manifest).href],
        },
      ],
    }),
  },
} satisfies Driver;
