import { realpathSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { readTree } from '../../capability/read-tree.ts';
import { LabError } from '../../contract/errors.ts';
import { digestEntries, type PreparedTree, preparedTree } from '../../sandbox/prepared.ts';
import type { Command, RunResult, Sandbox } from '../../sandbox/sandbox.ts';
import { clip, digest, shellQuote } from '../../util/text.ts';
import type { HomeSetup } from './homes.ts';
import { eventName } from './hook-forms.ts';
import type { Installer, InstallerSession } from './installer.ts';
import { HOOK_EVENT, PACKAGES, type Package, VARIABLE } from './packages.ts';
import { type InstallerSpec, PLACEHOLDER } from './spec.ts';

const filesDir = (sandbox: Sandbox) => `${sandbox.paths.lab}/installer`;

/** Without colours, and without the lines of banners and boxes that hold no word. */
function outputOf({ stdout, stderr }: RunResult): string {
  const lines = stripVTControlCharacters(`${stdout}\n${stderr}`).split(/[\r\n]+/);
  return lines.filter((line) => /[\p{L}\p{N}]/u.test(line)).join('\n');
}

function fill(text: string, values: Record<string, string>): string {
  return text.replace(PLACEHOLDER, (whole, name: string) => values[name] ?? whole);
}

/** An installer that is a program of its own. `ids` are its names for the frameworks. */
export function external(spec: InstallerSpec, ids: Record<string, string>): Installer {
  const files = spec.files ? readTree(realpathSync(spec.files), spec.files).files : [];
  const content = [digestEntries(files), JSON.stringify(spec.prepare)];
  let prepared: Promise<PreparedTree> | undefined;

  return {
    name: spec.name,
    packages: packagesOf(spec),
    usesAgent: spec.usesAgent,
    ids,
    state: spec.state,
    expectedFailures: spec.expectedFailures,
    fingerprint: digest(...content, JSON.stringify({ ...spec, files: null })),

    async prepare(backend, progress, signal) {
      if (spec.prepare.length === 0) return;
      const build = async (sandbox: Sandbox) => {
        const cwd = filesDir(sandbox);
        await sandbox.writeTree(cwd, [{ path: '.', type: 'dir' }, ...files]);
        for (const words of spec.prepare) {
          const argv = words.map((word) => fill(word, { files: cwd }));
          progress(`Preparing ${spec.name}: ${shellQuote(argv)}`);
          const result = await run(sandbox, { argv, cwd });
          if (result.code === 0) continue;
          throw new LabError(
            `Could not prepare ${spec.name}: ${shellQuote(argv)} failed.\n${clip(outputOf(result), 1500)}`,
            'Prepare commands run in a copy of `files`, with the network. For a newer Node than yours, use --sandbox docker.',
          );
        }
        return cwd;
      };
      prepared ??= preparedTree(backend, { content, owner: `installer ${spec.name}`, build, signal });
      await prepared;
    },

    async open(sandbox, env = {}) {
      await sandbox.writeTree(filesDir(sandbox), (await prepared)?.entries ?? files);
      return (setting) => session(spec, sandbox, setting, ids[setting.framework.id] ?? setting.framework.id, env);
    },
  };
}

/** A command that is not told where crosslab's package is can only install something of its own. */
function packagesOf(spec: InstallerSpec): Package[] {
  return PACKAGES.flatMap((it) => {
    const words = spec[it.kind]?.install;
    if (!words) return [];
    const isGiven = words.some((word) => /(?<!\$)\{(source|command)\}/.test(word));
    return isGiven || !it.mayBeOwn ? it : { ...it, isOwn: true, part: it.part.replace(it.name, () => spec.name) };
  });
}

function session(
  spec: InstallerSpec,
  sandbox: Sandbox,
  setting: HomeSetup,
  framework: string,
  added: Record<string, string>,
): InstallerSession {
  const { home, project, source, programs, scope } = setting;
  const { kind, name } = setting.package;
  const values = {
    ...{ name, framework, source, scope, home, project, files: filesDir(sandbox) },
    command: kind === 'hooks' ? programs.hook : programs.server,
    env: `${VARIABLE.name}=${VARIABLE.value}`,
    event: eventName(setting.driver, HOOK_EVENT),
  };
  const own = Object.entries(spec.env).map(([key, value]) => [key, fill(value, values)]);
  const env = { ...added, HOME: home, ...Object.fromEntries(own) };

  return async (action) => {
    const words = spec[kind]?.[action].flatMap((word) => (word === '{scope}' ? spec.scopes[scope] : word)) ?? [];
    const argv = words.map((word) => fill(word, values));
    const result = await run(sandbox, { argv, cwd: project, env });
    return { command: shellQuote(argv), code: result.code, output: outputOf(result) };
  };
}

async function run(sandbox: Sandbox, command: Command): Promise<RunResult> {
  const result = await sandbox.run(command);
  if (!result.spawnError) return result;
  const otherwise =
    sandbox.info.kind === 'local'
      ? 'and name it by a path that starts with {files}'
      : 'or use --sandbox local, which has the programs in /usr/bin';
  throw new LabError(
    `Could not start ${command.argv[0]} in the sandbox (${result.spawnError}).`,
    `Bring the program along in \`files\`, ${otherwise}. If it is the agent's own, set \`usesAgent: true\`.`,
  );
}
