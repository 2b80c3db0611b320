import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { completed, joined, type Overrides } from './builds/index.ts';
import { commandName, relocated, sandboxedCommand } from './command.ts';
import { type Config, configSchema, readConfig } from './config.ts';
import { readForCommand } from './ignored/copies.ts';
import { isEmpty, nothingToTest } from './nothing.ts';
import { type BareSubject, hasConfig, type LoadOptions, readSubjects } from './read.ts';
import { derivedServer } from './repository/derived-server.ts';
import { partsOf, type Subject } from './subject.ts';

/** Any folder, as its author laid it out: one subject, or one for each local entry of a marketplace. */
export async function loadSubjects(path: string, options: LoadOptions & Overrides = {}): Promise<Subject[]> {
  const reading = readSubjects(path, options);
  const { whole } = reading;
  // An archive's crosslab.yaml lies beside it.
  const isArchive = reading.subjects.some(({ parts }) =>
    partsOf(parts, 'server').some((it) => it.release?.kind === 'bundle'),
  );
  const written = isArchive || hasConfig(whole) ? await readConfig(whole.root) : configSchema.parse({});
  const config = { ...written, ...joined(written, options) };
  const { subjects } = completed(reading, path, config, options.plugin);
  if (isEmpty(subjects)) throw nothingToTest(path, subjects);
  return subjects.map((subject) => ({ ...subject, config: withStarts(config, subject) }));
}

/** What crosslab.yaml has under `start` comes before what a manifest says. */
function withStarts(config: Config, { parts }: BareSubject): Config {
  const starts = partsOf(parts, 'server').flatMap(({ name, start }) => (start ? [[name, start]] : []));
  return starts.length > 0 ? { ...config, start: { ...Object.fromEntries(starts), ...config.start } } : config;
}

/** The server that a command starts in `cwd`, with `env` in its entry. Nothing else in the folder is a part. */
export async function loadCommand(typed: string[], cwd: string, env: Record<string, string>): Promise<Subject> {
  if (!typed[0]) throw new LabError('There is no command after --.', 'Write it as: crosslab run -- node server.js');
  const [root, copy] = [realpathSync.native(cwd), '${PLUGIN_ROOT}'];
  const { files, notes } = readForCommand(root, '.', typed, env);
  const { argv, hostPaths } = sandboxedCommand(typed, root, copy);
  const [command, ...args] = argv;
  const variables = Object.entries(env).map(([name, value]) => [name, relocated(value, root, copy)]);
  const server = derivedServer(commandName(typed), '.', {
    command,
    args,
    cwd: copy,
    env: Object.fromEntries(variables),
  });
  const bare = {
    name: basename(root),
    root,
    files,
    parts: [server],
    manifests: [],
    runtimes: {},
    untested: [],
    notes,
  };
  return { ...bare, hostPaths, config: hasConfig(bare) ? await readConfig(root) : configSchema.parse({}) };
}
