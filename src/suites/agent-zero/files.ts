import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { LabError } from '../../contract/errors.ts';
import { displayPath } from '../../util/paths.ts';

const MAX_FILES = 20_000;
const MAX_BYTES = 256 * 2 ** 20;
const LEFT_OUT_AT_TOP = new Set([
  ...['tests', 'dist', '.github', '.skills', '.devkit.yml', '.gitmodules', '.gitignore'],
  '.agent-zero',
]);
const LEFT_OUT_ANYWHERE = new Set(['.git', 'node_modules', '.venv', 'crosslab-report']);

/** By path inside the plugin, with forward slashes. */
export type PluginFiles = ReadonlyMap<string, Buffer>;

/** What goes into the plugin's zip. Links are followed as long as they stay inside `repository`. */
export async function readPluginFiles(dir: string, repository: string): Promise<PluginFiles> {
  const bounds = await Promise.all([repository, dir].map((path) => realpath(path)));
  const files = new Map<string, Buffer>();
  let [entries, bytes] = [0, 0];

  async function add(folder: string, prefix: string, ancestors: string[]): Promise<void> {
    for (const name of (await readdir(folder)).sort()) {
      if (LEFT_OUT_ANYWHERE.has(name) || (!prefix && LEFT_OUT_AT_TOP.has(name))) continue;
      const path = join(folder, name);
      const real = await realpath(path).catch(() => undefined);
      // A link to nothing, such as one into a submodule that is not checked out, has nothing to pack.
      if (!real || ancestors.includes(real)) continue;
      if (!bounds.some((bound) => `${real}${sep}`.startsWith(`${bound}${sep}`))) {
        throw new LabError(`${displayPath(path)}: a link that leads out of the repository`, 'Replace it with a copy.');
      }
      const info = await stat(real);
      bytes += info.isFile() ? info.size : 0;
      if (++entries > MAX_FILES || bytes > MAX_BYTES) {
        throw new LabError(
          `${displayPath(dir)}: the plugin has more than ${MAX_FILES} files or ${MAX_BYTES / 2 ** 20} MB`,
          'Move it to usr/plugins/<name>/, apart from what it does not ship.',
        );
      }
      if (info.isFile()) files.set(prefix + name, await readFile(real));
      else if (info.isDirectory() && !(await isGenerated(real)))
        await add(path, `${prefix}${name}/`, [...ancestors, real]);
    }
  }
  await add(dir, '', bounds);
  return files;
}

/** A virtual environment or a report, which may lie in a plugin that is its repository's root under any name. */
async function isGenerated(dir: string): Promise<boolean> {
  const names = await readdir(dir);
  return names.includes('pyvenv.cfg') || (names.includes('events.jsonl') && names.includes('report.json'));
}
