/** Puts parts in one by one, each where the framework reads its kind. */

import { posix } from 'node:path';
import { stringify } from 'smol-toml';
import type { HookForm, Lacks } from '../../agents/driver.ts';
import type { Hook, Instructions, Part, Server, Skill, SlashCommand, Subagent } from '../../capability/subject.ts';
import { isFunction } from '../../capability/subject.ts';
import { type Places, placesRead, resolvePlace } from '../../install/client-schema.ts';
import { formatOf, type KeyPath } from '../../install/edit.ts';
import type { Placeholders } from '../../install/placeholders.ts';
import { expand, expandServer } from '../../install/placeholders.ts';
import { addServer, removeServer, serverEntry } from '../../install/servers.ts';
import { shellQuote } from '../../util/text.ts';
import { sha256 } from '../../util/tree-diff.ts';
import { usualEvent } from '../evidence/hook-output.ts';
import { translated } from '../evidence/tool-names.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Changes } from './changes.ts';
import { setIfParsable } from './changes.ts';
import { copyOfFolder } from './copy-build.ts';
import { HookTaps } from './hook-taps.ts';
import { ServerTaps } from './server-taps.ts';
import { startsInSubject } from './working-folder.ts';

/** Where a part went, or why it did not go in. */
export type Placement = { path: string; asItIs?: true } | Exclusion;

export interface Exclusion {
  skipped: string;
  /** Set where the framework's users do not get the part either. Otherwise it is only the lab that leaves it out. */
  unsupported?: boolean;
}

export function excludedBy({ lacks, inUi, withAccount }: Lacks): Exclusion {
  return { skipped: lacks, unsupported: !inUi && !withAccount };
}

/** An installation, as far as placing a part needs it. */
export interface Destination {
  lab: SandboxedAgent;
  /** The subject's copy in the sandbox. */
  root: string;
  placeholders: Placeholders;
  changes: Changes;
  /** Takes the taps that are put into a part's own file, where that has a `place`. */
  tapEdits: Changes;
  taps: HookTaps;
  serverTaps: ServerTaps;
  expanded(server: Server): Server;
}

export async function placePart(part: Part, into: Destination): Promise<Placement> {
  switch (part.kind) {
    case 'skill':
      return placeSkill(part, into);
    case 'server':
      return placeServer(part, into);
    case 'hook':
      return placeHook(part, into);
    case 'command':
      return placeCommand(part, into);
    case 'subagent':
      return placeSubagent(part, into);
    case 'instructions':
      return placeInstructions(part, into);
  }
}

export function locate(places: Places | undefined, { lab }: Destination): string | undefined {
  return resolvePlace(places, lab.scope, { ...lab.sandbox.paths, platform: lab.sandbox.system.platform });
}

function nowhere(what: string, { lab }: Destination): Placement {
  return {
    skipped: `${lab.target.framework.name} has no place for ${what} at ${lab.scope} scope on ${lab.sandbox.system.platform}.`,
    unsupported: true,
  };
}

async function bytesOf({ file }: Pick<Part, 'file'>, { lab, root }: Destination): Promise<Buffer> {
  return (await lab.sandbox.read(`${root}/${file}`)) ?? Buffer.alloc(0);
}

async function placeSkill(skill: Skill, into: Destination): Promise<Placement> {
  const skills = locate(into.lab.target.framework.skills, into);
  if (!skills) return nowhere('skills', into);
  const dir = `${skills}/${skill.folder}`;
  if (into.changes.added.includes(dir))
    return { skipped: `Another skill of this subject has the folder name ${skill.folder}.` };
  await into.changes.addTree(dir, await copyOfFolder(into.lab.sandbox, posix.join(into.root, skill.dir)));
  return { path: `${dir}/SKILL.md` };
}

/** A user exports variables, and the agent decides which to pass on. Only where the author gives no entry do they write them in. */
function asUsersEnterIt(part: Server, into: Destination): Server {
  const { cwd, ...server } = into.expanded(part);
  const env = part.path ? expandServer(part, into.placeholders).env : server.env;
  return { ...server, env, ...(cwd && startsInSubject(part) && { cwd }) };
}

async function tapped(part: Server, server: Server, taps: ServerTaps): Promise<Server> {
  if (!taps.watching) return server;
  if (server.command) return { ...server, command: await taps.script(part), args: [server.command, ...server.args] };
  return ServerTaps.canProxy(server) ? { ...server, url: await taps.proxy(part, server.url ?? '') } : server;
}

async function placeServer(part: Server, into: Destination): Promise<Placement> {
  const { mcp, name } = into.lab.target.framework;
  const file = locate(mcp, into);
  if (!mcp || !file) return nowhere('MCP servers', into);
  const isProjects = file === `${into.lab.sandbox.paths.project}/${part.file}` && part.formats.length === 0;
  if (isProjects && into.lab.target.agent && part.path) return placeAsItIs(part, part.path, file, into);
  const server = await tapped(part, asUsersEnterIt(part, into), into.serverTaps);
  const needsShell = server.cwd && server.command && !JSON.stringify(mcp.stdio).includes('{cwd}');
  // Where an entry has no working folder, a shell supplies the one that the author's relative paths assume.
  const shell = {
    command: 'sh',
    args: ['-c', 'cd "$0" && exec "$@"', server.cwd ?? '', server.command ?? '', ...server.args],
  };
  const entry = serverEntry(mcp, needsShell ? { ...server, ...shell } : server);
  if (!entry) return { skipped: `${name} has no ${server.transport} transport.`, unsupported: true };
  await into.changes.edit(
    file,
    mcp.format,
    (text) => addServer(text, mcp, server.name, entry),
    (text, original) => removeServer(text, mcp, server.name, original),
  );
  return { path: file };
}

/**
 * The author's file is the very one that the agent reads in a project, so it goes in with its comments and its faults.
 * Only what leads to the subject's folder changes, since that folder is not the project here.
 */
async function placeAsItIs(part: Server, at: KeyPath, file: string, into: Destination): Promise<Placement> {
  const { sandbox } = into.lab;
  const { command, args, cwd } = into.expanded(part);
  const values: [KeyPath, string][] = command
    ? [[[...at, 'command'], await into.serverTaps.script(part, { command, cwd })]]
    : [];
  for (const [index, arg] of args.entries()) if (arg !== part.args[index]) values.push([[...at, 'args', index], arg]);
  if (!into.changes.added.includes(file)) await into.changes.addFile(file, await bytesOf(part, into));
  await setIfParsable(sandbox, file, values);
  return { path: file, asItIs: true };
}

async function placeHook(hook: Hook, into: Destination): Promise<Placement> {
  const { hooks, hookBehaviour } = into.lab.driver;
  if (isFunction(hook)) return { skipped: 'It is a function in the plugin of another agent.', unsupported: true };
  if ('lacks' in hooks) return excludedBy(hooks);
  const file = locate(into.lab.target.framework.hooks, into);
  if (!file) return nowhere('hooks', into);
  if (!HookTaps.canWatch(hook)) return { skipped: 'Only a hook that is a command is portable.' };

  const { command, timeout } = hook.handler;
  const filled = (text: unknown) =>
    expand(String(text), { ...into.placeholders, env: {} }).replace(/\$CLAUDE_PROJECT_DIR\b/g, into.root);
  const folders = [...new Set(String(command).match(/\b(CLAUDE_)?(PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\b/g))];
  const exports = folders.map((name) => `export ${name}=${shellQuote([expand(`\${${name}}`, into.placeholders)])}; `);
  const { args, bash: _bash, powershell: _powershell, ...rest } = hook.handler;
  // Not every agent takes `args`, and all take a command line.
  const script = Array.isArray(args) ? shellQuote([command, ...args].map(filled)) : exports.join('') + filled(command);
  const line = await into.taps.wrap(hook, script, true);
  const handler: Record<string, unknown> = { ...rest, command: line };
  if (typeof timeout === 'number') {
    const seconds = hook.formats.length === 1 && /extension$/.test(hook.formats[0] ?? '') ? timeout / 1000 : timeout;
    handler.timeout = Math.ceil(hooks.timeoutUnit === 'seconds' ? seconds : seconds * 1000);
  }
  const event = hooks.events?.[usualEvent(hook.event)] ?? usualEvent(hook.event);
  const matcher = hook.matcher && translated(hook.matcher, hookBehaviour?.tools ?? {});
  const limit = typeof handler.timeout === 'number' ? handler.timeout : undefined;
  const form = hooks.form?.({ event, matcher, command: line, timeout: limit });
  if (form) return 'lacks' in form ? excludedBy(form) : placeInForm(form, line, file, into);
  await into.changes.set(file, ['hooks', event], withItem({ matcher, hooks: [handler] }));
  return { path: file };
}

const withItem = (item: unknown) => (list: unknown) => [...(Array.isArray(list) ? list : []), item];

async function placeInForm(form: HookForm, line: string, place: string, into: Destination): Promise<Placement> {
  if ('entry' in form) {
    await into.changes.set(place, ['hooks'], withItem(form.entry), formatOf(place));
    return { path: place };
  }
  const path = form.scriptNames.map((name) => `${place}/${name}`).find((it) => !into.changes.holds(it));
  if (!path) return { skipped: 'Other hooks of this subject have taken each name that its script may have.' };
  await into.changes.addFile(path, `#!/bin/sh\n${line}\n`, 0o755);
  return { path };
}

async function placeCommand(command: SlashCommand, into: Destination): Promise<Placement> {
  const { commands } = into.lab.driver;
  if ('lacks' in commands) return excludedBy(commands);
  const { description = command.name } = command;
  const prompt = command.body.replace(/\$ARGUMENTS|\{\{args\}\}/g, () => commands.placeholder);
  const { sandbox, scope, context, target } = into.lab;
  if (commands.entry) {
    if (scope !== 'user') return nowhere('commands', into);
    const { file, path, value } = commands.entry({ name: command.name, description, prompt }, context);
    await into.changes.set(file, path, (list) => [...(Array.isArray(list) ? list : []), value], formatOf(file));
    return { path: file };
  }
  // An agent may have no place of its own, and read another's.
  const [dir] = placesRead(target.framework.commands, scope, { ...sandbox.paths, platform: sandbox.system.platform });
  if (!dir) return nowhere('commands', into);
  const path = `${dir}/${command.name.replaceAll(':', '/')}.${commands.syntax === 'toml' ? 'toml' : 'md'}`;
  const converted =
    commands.syntax === 'toml'
      ? stringify({ description, prompt })
      : `---\ndescription: ${JSON.stringify(description)}\n---\n${prompt}`;
  await into.changes.addFile(
    path,
    command.syntax === commands.syntax && !command.inline ? await bytesOf(command, into) : converted,
  );
  return { path };
}

async function placeSubagent(subagent: Subagent, into: Destination): Promise<Placement> {
  const { subagents } = into.lab.driver;
  if ('lacks' in subagents) return excludedBy(subagents);
  const dir = locate(into.lab.target.framework.subagents, into);
  if (!dir) return nowhere('subagents', into);
  const { name, text } = subagents.file?.(subagent) ?? { name: `${subagent.name}.md` };
  const path = `${dir}/${name.replaceAll('/', '-')}`;
  const data = text ?? (await bytesOf(subagent, into));
  await into.changes.addFile(path, data);
  if (into.lab.scope === 'project') await trustSubagent(subagent, data, into);
  return { path };
}

/** Confirms what a user would, before the agent takes a project's subagent. */
export async function trustSubagent(subagent: Subagent, data: Buffer | string, { lab, changes }: Destination) {
  const { subagents } = lab.driver;
  const trust = 'trust' in subagents && subagents.trust?.(lab.context, subagent, sha256(data));
  if (trust) await changes.set(trust.file, trust.path, () => trust.value);
}

async function placeInstructions(instructions: Instructions, into: Destination): Promise<Placement> {
  const path = locate(into.lab.target.framework.instructions, into);
  if (!path) return nowhere('instructions', into);
  await into.changes.appendTo(path, await bytesOf(instructions, into));
  for (const imported of instructions.imports) {
    const beside = posix.join(posix.dirname(path), posix.relative(posix.dirname(instructions.file), imported.file));
    if (beside !== path) await into.changes.addFile(beside, await bytesOf(imported, into));
  }
  return { path };
}
