import { basename } from 'node:path';
import type { Manifest } from '../manifest.ts';
import { isUnderUserPlugins, MANIFEST } from '../plugin.ts';
import { type Hosted, nearestNames, type PluginSource, type StaticFinding, type StaticRule } from './finding.ts';

const TEXTS = ['name', 'title', 'description', 'version'];
const FLAGS = ['per_project_config', 'per_agent_config', 'always_enabled'];
/** What Pydantic, which validates the manifest in the host, turns into a boolean. */
const LAX_BOOLEAN = /^(0|1|on|off|t|f|true|false|y|n|yes|no)$/i;

export const manifest: StaticRule<PluginSource> = {
  id: 'manifest',
  holds: `${MANIFEST} is complete, and its values have the right types.`,
  find(plugin) {
    if (!plugin.manifest.fault) return [texts, name, flags, sections].flatMap((find) => find(plugin));
    const { cause, message, line } = plugin.manifest.fault;
    const hint = 'Agent Zero refuses to install it. Write it as UTF-8 YAML, starting with `name: my_plugin`.';
    return [{ status: 'fail', cause: `manifest.${cause}`, file: MANIFEST, line, message, hint }];
  },
};

export const settingsSections: StaticRule<Hosted> = {
  id: 'settings-sections',
  holds: 'Every settings section is a tab that the host has.',
  find({ manifest, host }) {
    const listed = manifest.fields.settings_sections;
    return (Array.isArray(listed) ? listed : []).flatMap((section, index): StaticFinding[] => {
      if (host.sections.has(section)) return [];
      const finding = { file: MANIFEST, line: manifest.lineOf('settings_sections', index) };
      if (host.sections.size === 0) {
        const message = `The host's source has no settings page to look for "${section}" in.`;
        return [{ ...finding, status: 'error', cause: 'host.incomplete', message, hint: 'Use a whole checkout.' }];
      }
      const message = `The settings page has no tab "${section}".`;
      const hint = `${nearestNames(String(section), host.sections)}Its tabs: ${[...host.sections].join(', ')}.`;
      return [{ ...finding, status: 'fail', cause: 'manifest.sections.invalid', message, hint }];
    });
  },
};

function at(manifest: Manifest, key: string, status: StaticFinding['status'] = 'fail') {
  return (cause: string, message: string, hint: string): StaticFinding[] => [
    { status, cause, file: MANIFEST, line: manifest.lineOf(key), message, hint },
  ];
}

function texts({ manifest }: PluginSource): StaticFinding[] {
  return TEXTS.flatMap((key) => {
    const value = manifest.fields[key] ?? '';
    const report = at(manifest, key);
    if (typeof value !== 'string') {
      const message = `"${key}" is not a string, so Agent Zero refuses the manifest.`;
      return report(`manifest.${key}.not_string`, message, 'Put the value in quotes.');
    }
    return value.trim() ? [] : report(`manifest.${key}.missing`, `"${key}" is missing or empty.`, 'Give it a value.');
  });
}

function name({ manifest, dir }: PluginSource): StaticFinding[] {
  const { name } = manifest;
  const report = at(manifest, 'name');
  if (typeof manifest.fields.name !== 'string' || !manifest.fields.name.trim()) return [];
  if (!/^[a-z\d_]+$/.test(name)) {
    const message = `The name "${name}" has characters other than a-z, 0-9 and _.`;
    return report('manifest.name.format', message, 'It becomes a Python package: usr.plugins.<name>.');
  }
  // Anywhere else the folder's name is the repository's, which the host never sees.
  if (!isUnderUserPlugins(dir) || name === basename(dir)) return [];
  const message = `The name is "${name}", but the folder is "${basename(dir)}".`;
  return report('manifest.name.dir_mismatch', message, 'An install goes by the name, a copy by the folder. Use one.');
}

function flags({ manifest }: PluginSource): StaticFinding[] {
  return FLAGS.flatMap((key) => {
    const value = manifest.fields[key];
    if (value === undefined || typeof value === 'boolean') return [];
    const accepted = typeof value !== 'object' && LAX_BOOLEAN.test(String(value));
    const message = `"${key}" is not a boolean${accepted ? '' : ', so Agent Zero refuses the manifest'}.`;
    const report = at(manifest, key, accepted ? 'warn' : 'fail');
    return report(`manifest.${key}.not_bool`, message, 'Write true or false, without quotes.');
  });
}

function sections({ manifest, files }: PluginSource): StaticFinding[] {
  const key = 'settings_sections';
  const value = manifest.fields[key];
  if (value === undefined) return [];
  if (!Array.isArray(value)) {
    const message = `"${key}" is not a list, so Agent Zero refuses the manifest.`;
    return at(manifest, key)('manifest.sections.not_list', message, 'Write a list, or [] for none.');
  }
  if (value.length === 0 || files.has('webui/config.html')) return [];
  const message = 'The plugin names settings sections, but has no webui/config.html to show there.';
  return at(manifest, key, 'warn')('structure.missing_config_html', message, 'Add the page, or empty the list.');
}
