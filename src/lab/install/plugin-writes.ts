/** What an agent's own plugin command does to the home and the project. The lab's own edits are in `Changes`. */

import { createPatch } from 'diff';
import { LabError } from '../../contract/errors.ts';
import type { Evidence } from '../../contract/report.ts';
import { formatOf, parseConfig } from '../../install/edit.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { evidence } from '../../util/checks.ts';
import { unique } from '../../util/lists.ts';
import { Redactor } from '../../util/redact.ts';
import { inFields } from '../../util/secrets.ts';
import { diffTrees } from '../../util/tree-diff.ts';
import type { EntryInfo } from '../../worker/protocol.ts';
import type { Installation } from './installation.ts';

const CONFIG = /\.(jsonc?|toml|ya?ml)$/;
const CREDENTIALS = /(credential|secret|token|auth|keychain)[^/]*$/i;
const LARGEST_CONFIG = 64 * 1024;
const SIGNS = { added: '+', changed: '~', removed: '-' };

/**
 * Runs `install`. For a plugin, returns a diff of each config file in which the agent named it, and the paths of all
 * else that it wrote. Its copy of the plugin holds the author's files, secrets and all, so only that folder is named.
 */
export async function recordPluginWrites(
  { lab: { sandbox }, plugin, changes, authors }: Installation,
  install: () => Promise<void>,
): Promise<Evidence[]> {
  if (!plugin || authors) return install().then(() => []);
  const before = await filesIn(sandbox);
  const oldTexts = await configTexts(before, sandbox);
  await install();
  const after = await filesIn(sandbox);

  const labs = [...changes.added, ...changes.appended];
  const written = diffTrees(before, after).filter(({ path }) => !labs.some((own) => `${path}/`.startsWith(`${own}/`)));
  const copyOf = (path: string) => newFolderOf(path, plugin.name, before);
  const outsideCopy = new Set(written.flatMap(({ path }) => (copyOf(path) ? [] : path)));
  const newTexts = await configTexts(
    after.filter(({ path }) => outsideCopy.has(path)),
    sandbox,
  );
  const patches: string[] = [];
  const paths: string[] = [];
  for (const { path, change } of written) {
    const [old, text] = [changes.edited.get(path)?.after ?? oldTexts.get(path), newTexts.get(path)];
    if (text !== undefined && text === old) continue;
    const patch = text?.includes(plugin.name) && maskedPatch(path, old ?? '', text);
    if (patch) patches.push(patch);
    else paths.push(`${SIGNS[change]} ${copyOf(path) ?? path}`);
  }
  return evidence('diff', "What the agent's plugin command wrote", [...patches, ...unique(paths)].join('\n'), 8000);
}

/** The folder of this name that holds `path`, if it held nothing before. */
function newFolderOf(path: string, name: string, before: EntryInfo[]): string | undefined {
  const steps = path.split('/').slice(0, -1);
  const folders = steps.flatMap((step, at) => (step === name ? `${steps.slice(0, at + 1).join('/')}/` : []));
  return folders.find((folder) => !before.some((file) => file.path.startsWith(folder)));
}

async function filesIn(sandbox: Sandbox): Promise<EntryInfo[]> {
  const below = async (dir: string) =>
    (await sandbox.snapshot(dir)).flatMap((entry) =>
      entry.type === 'dir' ? [] : { ...entry, path: `${dir}/${entry.path}` },
    );
  return (await Promise.all([sandbox.paths.home, sandbox.paths.project].map(below))).flat();
}

async function configTexts(files: EntryInfo[], sandbox: Sandbox): Promise<Map<string, string>> {
  const configs = files.filter(
    ({ path, type, size }) => type === 'file' && size <= LARGEST_CONFIG && CONFIG.test(path) && !CREDENTIALS.test(path),
  );
  const textOf = async (path: string) => (await sandbox.read(path))?.toString() ?? '';
  return new Map(await Promise.all(configs.map(async ({ path }) => [path, await textOf(path)] as const)));
}

/** The run masks the secrets that it knows of. An agent may store others, which only their field's name gives away. */
function maskedPatch(path: string, before: string, after: string): string | undefined {
  const format = formatOf(path);
  try {
    const { text: masked } = new Redactor([before, after].flatMap((text) => inFields(parseConfig(text, format))));
    return masked(createPatch(path, before, after).split('\n').slice(2).join('\n'));
  } catch (error) {
    if (error instanceof LabError) return undefined;
    throw error;
  }
}
