import { LabError } from '../../contract/errors.ts';
import { addServer, removeServer, serverEntry } from '../../install/servers.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { HomeSetup } from './homes.ts';
import type { Action, Installer, InstallerSession } from './installer.ts';
import { type PackageMember, VARIABLE } from './packages.ts';
import { BUILTIN } from './spec.ts';

/** crosslab's own edits, held to the same contracts as anyone's. */
export const builtin: Installer = {
  name: BUILTIN,
  kinds: ['mcp', 'skill', 'bundle'],
  ids: {},
  state: [],
  expectedFailures: [],
  fingerprint: BUILTIN,
  prepare: async () => {},
  open: async (sandbox) => (setting) => session(sandbox, setting),
};

function session(sandbox: Sandbox, setting: HomeSetup): InstallerSession {
  const { framework, members, source } = setting;
  const top = setting.scope === 'user' ? setting.home : setting.project;
  /** The config as it was before the first install. */
  let before: { text: string | undefined } | undefined;

  const server = async (action: Action, { name }: PackageMember) => {
    const [{ mcp }, [path]] = [framework, setting.configs];
    if (!mcp || !path) return;
    const text = (await sandbox.read(path))?.toString();
    if (action === 'install') {
      const env = { [VARIABLE.name]: VARIABLE.value };
      const entry = serverEntry(mcp, {
        name,
        transport: 'stdio',
        command: 'node',
        args: [setting.command],
        env,
        headers: {},
      });
      const added = addServer(text, mcp, name, entry);
      if (added !== text) await sandbox.write(path, added);
      before ??= { text };
    } else if (before && text !== undefined) {
      const rest = removeServer(text, mcp, name, before.text);
      await (rest === undefined ? sandbox.remove([path], top) : sandbox.write(path, rest));
      before = undefined;
    }
  };

  const skill = async (action: Action, { name, dir }: PackageMember) => {
    const target = `${setting.skillDirs[0]}/${name}`;
    if (action === 'remove') await sandbox.remove([target], top);
    else await sandbox.writeTree(target, await sandbox.readTree(`${source}/${dir}`));
  };

  return async (action) => {
    const command = `(${BUILTIN}) ${action} ${setting.package.name}`;
    try {
      if (members.length === 0) throw new LabError(`${framework.name} does not support this kind of package.`);
      for (const member of members) await (member.kind === 'mcp' ? server : skill)(action, member);
      return { command, code: 0, output: '' };
    } catch (error) {
      if (!(error instanceof LabError)) throw error;
      return { command, code: 1, output: error.message };
    }
  };
}
