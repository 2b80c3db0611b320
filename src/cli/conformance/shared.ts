import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { LabError, messageOf } from '../../contract/errors.ts';
import { type AnimusPlugin, loadPlugin } from '../../suites/conformance/plugin.ts';
import { oneLine } from '../../util/printable.ts';
import { flagsOf } from '../../util/text.ts';
import { type Context, createContext } from '../context.ts';
import type { PluginFlags } from './options.ts';

export function pluginContext({ sandbox = 'auto' }: PluginFlags): Context {
  // The mocks are shell scripts, so Windows needs a container.
  return createContext(sandbox !== 'auto' ? sandbox : process.platform === 'win32' ? 'docker' : 'local');
}

export function pluginOf(path: string, args: string[], { config, env }: PluginFlags): Promise<AnimusPlugin> {
  if (args.length > 0 && process.argv.at(-args.length - 1) !== '--') {
    throw new LabError(`Unexpected argument "${args[0]}".`, 'Arguments for the plugin come last, after --.');
  }
  return loadPlugin(path, { config, env, args, searchPath: process.env.PATH });
}

/** The end of a command line that repeats this run. Variables go by name alone: their values may be secrets. */
export function rerunTail(args: string[], { config, env = {}, mock, sandbox }: PluginFlags): string[] {
  return [...flagsOf({ config, mock, sandbox, env: Object.keys(env) }), ...(args.length > 0 ? ['--', ...args] : [])];
}

/** A report that cannot be written is a warning: the verdict stands. */
export function saveReport(file: string | undefined, text: () => string): void {
  if (!file) return;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text());
  } catch (error) {
    process.stderr.write(`crosslab: warning: ${oneLine(`could not write ${file}: ${messageOf(error)}`)}\n`);
  }
}
