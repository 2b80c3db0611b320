import { posix } from 'node:path';
import type { Check } from '../../../contract/report.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { isRecord } from '../../../util/json.ts';
import { diffMaps } from '../../../util/tree-diff.ts';
import { canonical, packagesIn } from '../python/packages.ts';
import type { HostState } from './state.ts';

/** Folders that later versions of the host make for their own features during a session. */
const HOST_FOLDERS = ['_office', '_whisper_stt', '__pycache__'];
const NAMED_IN_MESSAGE = 5;

export interface Comparison {
  before: HostState;
  after: HostState;
  /** The settings that were in force at the baseline, defaults included. */
  defaults: Record<string, unknown>;
  /** The packages that the plugin declares. */
  declared: string[];
}

const LAYERS = [
  {
    id: 'residue-directories',
    what: 'The plugin folders',
    find: directories,
    hint: "Keep files inside the plugin's own folder, or delete them in the uninstall hook.",
  },
  {
    id: 'residue-packages',
    what: 'The Python packages',
    find: packages,
    hint: 'Declare what may stay in requirements.txt or REQUIRED_PACKAGES, and undo the rest in the uninstall hook.',
  },
  {
    id: 'residue-settings',
    what: 'The settings',
    find: settings,
    hint: "Keep settings in the plugin's own config, or restore them in the uninstall hook.",
  },
  {
    id: 'residue-list',
    what: 'The listed plugins',
    find: list,
    hint: 'Leave other plugins as they are, or restore them in the uninstall hook.',
  },
];
export const RESIDUE_CHECKS: string[] = LAYERS.map(({ id }) => id);

/** One check a layer. */
export function residueChecks(part: string, comparison: Comparison): Check[] {
  return LAYERS.map(({ id, what, find, hint }) => {
    const verdict = verdicts(id, part);
    const found = find(comparison);
    if (found.length === 0) return verdict.pass(`${what} show no residue.`);
    const more = found.length > NAMED_IN_MESSAGE ? `, and ${found.length - NAMED_IN_MESSAGE} more` : '';
    return verdict.fail(`${what} differ from the baseline: ${found.slice(0, NAMED_IN_MESSAGE).join(', ')}${more}.`, {
      hint,
      evidence: more ? evidence('text', 'Differences', found.join('\n')) : [],
    });
  });
}

/** Names each key that differs. Values are left out, since a setting may be a secret. */
function differences(before: Map<string, unknown>, after: Map<string, unknown>, isAllowed = (_key: string) => false) {
  const words = { added: 'is left behind', changed: 'has changed', removed: 'is gone' };
  return diffMaps(before, after)
    .filter(({ path, change }) => change === 'removed' || !isAllowed(path))
    .map(({ path, change }) => `${path} ${words[change]}`);
}

function directories({ before, after }: Comparison): string[] {
  const builtIn = before.listed.filter(({ is_custom }) => !is_custom).map(({ name }) => name);
  const entries = (state: HostState) => new Map(state.entries.map((path) => [path, true]));
  const isHosts = (path: string) => [...builtIn, ...HOST_FOLDERS].includes(posix.basename(path));
  return differences(entries(before), entries(after), isHosts);
}

function packages({ before, after, declared }: Comparison): string[] {
  const requires = new Map(after.packages.map(({ name, requires }) => [canonical(name), requires]));
  // What a declared package needs may stay with it. Extras count only for the declared packages themselves.
  const allowed = new Set(declared);
  for (const name of allowed) {
    const lines = (requires.get(name) ?? []).filter((line) => declared.includes(name) || !/\bextra\s*==/.test(line));
    for (const needed of lines.flatMap(packagesIn)) allowed.add(needed);
  }
  const versions = (state: HostState) => new Map(state.packages.map(({ name, version }) => [canonical(name), version]));
  return differences(versions(before), versions(after), (name) => allowed.has(name));
}

/** Whenever the host saves, it writes out every default, and blanks in place of secrets. Neither is the plugin's doing. */
function settings({ before, after, defaults }: Comparison): string[] {
  if (!after.saved) return ['settings.json is no longer a JSON object'];
  const [earlier, saved] = [new Map(Object.entries(before.saved ?? {})), new Map(Object.entries(after.saved))];
  const isBlank = (value: unknown) => value === '' || (isRecord(value) && Object.keys(value).length === 0);
  for (const [key, value] of Object.entries(defaults)) {
    if (!earlier.has(key) && saved.has(key)) earlier.set(key, isBlank(saved.get(key)) ? saved.get(key) : value);
  }
  return differences(earlier, saved);
}

function list({ before, after }: Comparison): string[] {
  const plugins = ({ listed }: HostState) =>
    new Map(listed.map((plugin) => [plugin.is_custom ? plugin.name : `${plugin.name} (built in)`, plugin]));
  return differences(plugins(before), plugins(after));
}
