import { asRecord } from '../../util/json.ts';
import { asList, asText, type Document } from '../document.ts';
import { declaredPath } from '../layouts/layout.ts';
import type { Marketplace } from '../layouts/marketplace.ts';
import { isPlainName } from '../parts/prompts.ts';
import type { PluginFormat } from '../subject.ts';
import { below, type Tree } from '../tree.ts';
import { flagger, type LintFindings } from './finding.ts';

const COMPONENT_KEYS = ['skills', 'commands', 'agents', 'hooks', 'mcpServers'];
const ANY_NAME: [RegExp, string] = [/^\S+$/, 'one word, such as my-plugin'];
const NAMES: Partial<Record<PluginFormat, [RegExp, string]>> = {
  'agent-plugin': [
    /^(?=.{1,64}$)(?!.*(--|\.\.))[a-z\d]([a-z\d.-]*[a-z\d])?$/,
    'up to 64 of a-z, digits, and single hyphens or dots inside',
  ],
  'gemini-extension': [/^[a-zA-Z\d-]+$/, 'letters, digits and hyphens'],
};

export function* lintManifest(tree: Tree, manifest: Document, format: PluginFormat): LintFindings {
  yield* lintName(manifest, format);
  if (format === 'claude-plugin' || format === 'codex-plugin')
    yield* lintPaths(tree, '', manifest, COMPONENT_KEYS, true);
  if (format.endsWith('-extension')) yield* lintPaths(tree, '', manifest, ['contextFileName'], false);
  const flag = flagger(manifest);
  if (format === 'gemini-extension' && !asText(manifest.fields.version)) {
    yield flag('manifest-field', ['version'], `${manifest.file} has no version.`, 'Add "version": "1.0.0".');
  }
}

function* lintName(manifest: Document, format: PluginFormat): LintFindings {
  const { name } = manifest.fields;
  const [pattern, wanted] = NAMES[format] ?? ANY_NAME;
  if (isPlainName(name) && pattern.test(name)) return;
  const message = asText(name)
    ? `The name in ${manifest.file}, "${name}", is not allowed.`
    : `A name is missing in ${manifest.file}.`;
  yield flagger(manifest)('manifest-name', ['name'], message, `Make "name" ${wanted}.`);
}

function* lintPaths(tree: Tree, dir: string, manifest: Document, keys: string[], dotted: boolean): LintFindings {
  for (const key of keys) {
    for (const [index, written] of asList(manifest.fields[key]).entries()) {
      if (typeof written !== 'string') continue;
      const flag = (fault: string, fix: string) =>
        flagger(manifest)(
          'manifest-path',
          [key, index],
          `Under ${key}, ${manifest.file} names "${written}", which ${fault}.`,
          fix,
        );
      const path = declaredPath(written);
      if (path === undefined) yield flag('is outside the plugin', "Move it into the plugin's folder.");
      else if (!tree.get(below(dir, path))) yield flag('does not exist', "Give its path from the plugin's root.");
      else if (dotted && !/^(\.\/|\.$|https?:)/.test(written))
        yield flag('does not start with ./', `Write "./${path}".`);
    }
  }
}

/** Agents update a plugin by its version, so a manifest that lags behind keeps its users on old files. */
export function* lintVersions(manifests: Document[]): LintFindings {
  const [first, ...others] = manifests.filter(({ fields }) => asText(fields.version));
  for (const other of others.filter(({ fields }) => fields.version !== first?.fields.version)) {
    const message = `${other.file} is at ${other.fields.version}, but ${first?.file} is at ${first?.fields.version}.`;
    yield flagger(other)('manifest-versions', ['version'], message, 'Release them under one version.');
  }
}

export function* lintMarketplace(tree: Tree, { document, format, listings }: Marketplace): LintFindings {
  const { file, fields } = document;
  const flag = flagger(document);
  yield* lintName(document, format);
  if (!Array.isArray(fields.plugins))
    yield flag('manifest-field', ['plugins'], `${file} has no list of plugins.`, 'Add "plugins": [ … ].');
  if (format === 'claude-plugin' && !asText(asRecord(fields.owner).name)) {
    yield flag('manifest-field', ['owner'], `${file} has no owner.`, 'Add "owner": {"name": "…"}.');
  }
  const seen = new Set<string>();
  for (const { name, entry, source } of listings) {
    const fault = (key: string, message: string, fix: string) =>
      flagger(entry)('marketplace-entry', [key], `The entry "${name}" cannot be installed. ${message}`, fix);
    yield* lintName(entry, format);
    if (seen.has(name)) yield fault('name', 'An earlier one has its name.', 'Rename or remove one.');
    seen.add(name);
    if ('broken' in source) yield fault('source', source.broken, "Give the plugin's folder, like ./plugins/name.");
    if ('dir' in source) yield* lintPaths(tree, source.dir, entry, COMPONENT_KEYS, true);
  }
}
