import { LabError } from '../../contract/errors.ts';
import { parseConfig, valueAt } from '../../install/edit.ts';
import { addServer, removeServer, serverEntry } from '../../install/servers.ts';
import { Changes } from '../../lab/install/changes.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { HomeSetup } from './homes.ts';
import { eventName, writtenHook } from './hook-forms.ts';
import type { Installer, InstallerSession } from './installer.ts';
import { promptFile } from './package-files.ts';
import { HOOK_EVENT, PACKAGES, type PackageMember, PROMPT_BODY, VARIABLE } from './packages.ts';
import type { Place } from './places.ts';
import { BUILTIN } from './spec.ts';

/** crosslab's own edits, held to the same contracts as anyone's. It puts a plugin in member by member. */
export const builtin: Installer = {
  name: BUILTIN,
  packages: PACKAGES,
  usesAgent: false,
  ids: {},
  state: [],
  expectedFailures: [],
  fingerprint: BUILTIN,
  prepare: async () => {},
  open: async (sandbox) => (setting) => session(sandbox, setting),
};

function session(sandbox: Sandbox, setting: HomeSetup): InstallerSession {
  const { framework, driver, members, targets, programs } = setting;
  let changes = new Changes(sandbox);

  const server = async (name: string, { path }: Place) => {
    const { mcp } = framework;
    if (!mcp) return;
    const launch = { command: 'node', args: [programs.server], env: { [VARIABLE.name]: VARIABLE.value }, headers: {} };
    const entry = serverEntry(mcp, { name, transport: 'stdio', ...launch });
    await changes.edit(
      path,
      mcp.format,
      (text) => addServer(text, mcp, name, entry),
      (text, original) => removeServer(text, mcp, name, original),
    );
  };

  const hook = async ({ path, format = 'json' }: Place) => {
    const written = writtenHook(driver, eventName(driver, HOOK_EVENT), programs.hook);
    if (!written) return;
    if ('key' in written) {
      const list = valueAt(parseConfig((await sandbox.read(path))?.toString(), format), written.key);
      return changes.set(path, [...written.key, Array.isArray(list) ? list.length : 0], () => written.item, format);
    }
    const taken = (await sandbox.snapshot(path)).map((entry) => entry.path);
    const name = written.scriptNames.find((it) => !taken.includes(it));
    await changes.addFile(`${path}/${name}`, `#!/bin/sh\n${programs.hook}\n`, 0o755);
  };

  const add = async ({ kind, name, dir }: PackageMember, place: Place) => {
    if (kind === 'mcp') await server(name, place);
    else if (kind === 'hook') await hook(place);
    else if (kind === 'skill')
      await changes.addTree(`${place.path}/${name}`, await sandbox.readTree(`${setting.source}/${dir}`));
    else if (kind !== 'plugin') {
      const file = promptFile(setting, kind, name, PROMPT_BODY);
      await changes.addFile(`${place.path}/${file.name}`, file.text);
    }
  };

  const undo = async () => {
    const made = [...changes.edited].flatMap(([path, { before }]) => (before === undefined ? path : []));
    if (changes.added.length + changes.edited.size === 0) return;
    await changes.undo();
    // This takes out the folders that they leave empty.
    await sandbox.remove([...changes.added, ...made], setting.scope === 'user' ? setting.home : setting.project);
    changes = new Changes(sandbox);
  };

  return async (action) => {
    const command = `(${BUILTIN}) ${action} ${setting.package.name}`;
    try {
      if (members.length === 0) throw new LabError(`${framework.name} does not support this kind of package.`);
      await undo();
      for (const member of action === 'install' ? members : []) {
        const place = targets.find(({ kind }) => kind === member.kind);
        if (place) await add(member, place);
      }
      return { command, code: 0, output: '' };
    } catch (error) {
      if (!(error instanceof LabError)) throw error;
      await undo();
      return { command, code: 1, output: error.message };
    }
  };
}
