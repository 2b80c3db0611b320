import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { LabError } from '../../contract/errors.ts';
import { packageRoot } from '../../util/package.ts';
import { readYamlFile } from '../../util/user-file.ts';
import { type PluginSettings, SETTINGS_FILE, settingsSchema } from './settings.ts';

/** A word of a command line. A file of the user's has another path inside a sandbox. */
export type Word = string | { file: string };

export interface AnimusPlugin {
  /** The name of the file or folder that was given. */
  name: string;
  path: string;
  argv: Word[];
  /** The stimulus's command, if it has one. */
  stimulusArgv: Word[];
  settings: PluginSettings;
  notes: string[];
}

export interface PluginOptions {
  /** The settings file, when it is not the one beside the plugin. */
  config?: string | undefined;
  args?: string[] | undefined;
  env?: Record<string, string> | undefined;
  /** Where a bare program name is looked for. */
  searchPath?: string | undefined;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** Takes an executable, a folder that has a settings file, a fixture's name, or a program's name. */
export async function loadPlugin(path: string, options: PluginOptions = {}): Promise<AnimusPlugin> {
  const found = locate(path, options.searchPath ?? '');
  const isFolder = !isFile(found);
  const beside = join(isFolder ? found : dirname(found), SETTINGS_FILE);
  const settingsFile = options.config ?? (isFile(beside) ? beside : undefined);
  const settings = settingsFile ? await readYamlFile(settingsFile, settingsSchema) : settingsSchema.parse({});
  const settingsDir = dirname(settingsFile ?? found);
  if (isFolder && !settings.plugin) {
    throw new LabError(`${path}: not a file`, `Give the plugin's executable, or name it as "plugin" in ${beside}.`);
  }
  const file = isFolder ? resolve(settingsDir, settings.plugin ?? '') : found;
  if (!isFile(file)) throw new LabError(`${settingsFile}: plugin: ${file} is not a file`, 'Build the plugin first.');

  const executable = (statSync(file).mode & 0o111) !== 0;
  if (!executable && !/\.[cm]?js$/i.test(file)) {
    throw new LabError(`${file}: not executable`, 'Give the built plugin, and `chmod +x` it.');
  }
  const args = options.args?.length ? wordsOf(options.args, '.') : wordsOf(settings.args, settingsDir);
  return {
    name: basename(resolve(found)),
    path,
    argv: [...(executable ? [] : ['node']), { file: realpathSync(file) }, ...args],
    stimulusArgv: wordsOf(settings.stimulus?.command ?? [], settingsDir),
    settings: { ...settings, env: { ...settings.env, ...options.env } },
    notes: executable ? [] : [`${basename(file)} is not executable, so Node runs it here. A host will not do that.`],
  };
}

function locate(path: string, searchPath: string): string {
  if (existsSync(path)) return path;
  if (/^[\w.-]+$/.test(path)) {
    const fixture = join(packageRoot, 'fixtures', path);
    if (isFile(join(fixture, SETTINGS_FILE))) return fixture;
    const program = searchPath
      .split(delimiter)
      .map((dir) => join(dir, path))
      .find(isFile);
    if (program) return program;
  }
  throw new LabError(`${path}: no such plugin`, "Build it, and give its executable's path.");
}

function wordsOf(words: string[], dir: string): Word[] {
  return words.map((word) => (isFile(resolve(dir, word)) ? { file: realpathSync(resolve(dir, word)) } : word));
}
