/** Puts parts in one by one, each where the framework reads its kind. */

import { posix } from 'node:path';
import { stringify } from 'smol-toml';
import type { Hook, Instructions, Part, Server, Skill, SlashCommand, Subagent } from '../../capability/subject.ts';
import { type Places, resolvePlace } from '../../install/client-schema.ts';
import type { Placeholders } from '../../install/placeholders.ts';
import { expand } from '../../install/placeholders.ts';
import { addServer, removeServer, serverEntry } from '../../install/servers.ts';
import { shellQuote } from '../../util/text.ts';
import { sha256 } from '../../util/tree-diff.ts';
import type { Entry } from '../../worker/protocol.ts';
import { SHELL_TOOL, usualEvent } from '../evidence/hook-output.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Changes } from './changes.ts';
import { HookTaps } from './hook-taps.ts';

/** Where a part went, or why it did not go in. */
export type Placement = { path: string } | { skipped: string };

/** An installation, as far as placing a part needs it. */
export interface Destination {
  lab: SandboxedAgent;
  /** The subject's copy in the sandbox. */
  root: string;
  placeholders: Placeholders;
  changes: Changes;
  taps: HookTaps;
  expanded(server: Server): Server;
}

export async function placePart(part: Part, into: Destination): Promise<Placement> {
  switch (part.kind) {
    case 'skill':
      return placeSkill(part, into);
    case 'server':
      return placeServer(part, into);
  }
  if (!into.lab.target.agent) return { skipped: 'Only skills and servers are checked in a config-only framework.' };
  switch (part.kind) {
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
  };
}

async function bytesOf({ file }: Part, { lab, root }: Destination): Promise<Buffer> {
  return (await lab.sandbox.read(`${root}/${file}`)) ?? Buffer.alloc(0);
}

async function placeSkill(skill: Skill, into: Destination): Promise<Placement> {
  const skills = locate(into.lab.target.framework.skills, into);
  if (!skills) return nowhere('skills', into);
  const dir = `${skills}/${skill.folder}`;
  if (into.changes.added.includes(dir))
    return { skipped: `Another skill of this subject has the folder name ${skill.folder}.` };
  const source = posix.join(into.root, skill.dir);
  // A link that leaves the skill's folder keeps leading to the same file of the subject.
  const entries = (await into.lab.sandbox.readTree(source)).map((entry): Entry => {
    if (entry.type !== 'link') return entry;
    const target = posix.resolve(source, posix.dirname(entry.path), entry.target);
    return target.startsWith(`${source}/`) ? entry : { ...entry, target };
  });
  await into.changes.addTree(dir, entries);
  return { path: `${dir}/SKILL.md` };
}

async function placeServer(part: Server, into: Destination): Promise<Placement> {
  const { mcp, name } = into.lab.target.framework;
  const file = locate(mcp, into);
  if (!mcp || !file) return nowhere('MCP servers', into);
  const server = into.expanded(part);
  const needsShell = server.command && !JSON.stringify(mcp.stdio).includes('{cwd}');
  // Where an entry has no working folder, a shell supplies the one that the author's relative paths assume.
  const shell = {
    command: 'sh',
    args: ['-c', 'cd "$0" && exec "$@"', server.cwd ?? '', server.command ?? '', ...server.args],
  };
  const entry = serverEntry(mcp, needsShell ? { ...server, ...shell } : server);
  if (!entry) return { skipped: `${name} has no ${server.transport} transport.` };
  await into.changes.edit(
    file,
    mcp.format,
    (text) => addServer(text, mcp, server.name, entry),
    (text, original) => removeServer(text, mcp, server.name, original),
  );
  return { path: file };
}

async function placeHook(hook: Hook, into: Destination): Promise<Placement> {
  const { hooks } = into.lab.driver;
  if ('lacks' in hooks) return { skipped: hooks.lacks };
  const file = locate(hooks.places, into);
  if (!file) return nowhere('hooks', into);
  if (!HookTaps.canWatch(hook)) return { skipped: 'Only a hook that is a shell command is portable.' };

  const { command, timeout } = hook.handler;
  const folders = [...new Set(String(command).match(/\b(CLAUDE_)?(PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\b/g))];
  const exports = folders.map((name) => `export ${name}=${shellQuote([expand(`\${${name}}`, into.placeholders)])}; `);
  const script =
    exports.join('') +
    expand(String(command), { ...into.placeholders, env: {} }).replace(/\$CLAUDE_PROJECT_DIR\b/g, into.root);
  const handler: Record<string, unknown> = { ...hook.handler, command: await into.taps.wrap(hook, script) };
  if (typeof timeout === 'number') {
    const seconds = hook.formats.length === 1 && /extension$/.test(hook.formats[0] ?? '') ? timeout / 1000 : timeout;
    handler.timeout = Math.ceil(hooks.timeoutUnit === 'seconds' ? seconds : seconds * 1000);
  }
  const event = usualEvent(hook.event);
  const group = { matcher: hook.matcher?.replace(SHELL_TOOL, hooks.shellTool), hooks: [handler] };
  await into.changes.set(file, ['hooks', hooks.events?.[event] ?? event], (groups) => [
    ...(Array.isArray(groups) ? groups : []),
    group,
  ]);
  return { path: file };
}

async function placeCommand(command: SlashCommand, into: Destination): Promise<Placement> {
  const { commands } = into.lab.driver;
  if ('lacks' in commands) return { skipped: commands.lacks };
  const dir = locate(commands.places, into);
  if (!dir) return nowhere('commands', into);
  const path = `${dir}/${command.name.replaceAll(':', '/')}.${commands.syntax === 'toml' ? 'toml' : 'md'}`;
  const { description = command.name } = command;
  const prompt = command.body.replace(/\$ARGUMENTS|\{\{args\}\}/g, () => commands.placeholder);
  const converted =
    commands.syntax === 'toml'
      ? stringify({ description, prompt })
      : `---\ndescription: ${JSON.stringify(description)}\n---\n${prompt}`;
  await into.changes.addFile(path, command.syntax === commands.syntax ? await bytesOf(command, into) : converted);
  return { path };
}

async function placeSubagent(subagent: Subagent, into: Destination): Promise<Placement> {
  const { subagents } = into.lab.driver;
  if ('lacks' in subagents) return { skipped: subagents.lacks };
  const dir = locate(subagents.places, into);
  if (!dir) return nowhere('subagents', into);
  const { name, text } = subagents.file?.(subagent) ?? { name: `${subagent.name}.md` };
  const path = `${dir}/${name.replaceAll('/', '-')}`;
  const data = text ?? (await bytesOf(subagent, into));
  await into.changes.addFile(path, data);
  const trust = subagents.trust?.(into.lab.context, subagent, sha256(data));
  if (trust && into.lab.scope === 'project') await into.changes.set(trust.file, trust.path, () => trust.value);
  return { path };
}

async function placeInstructions(instructions: Instructions, into: Destination): Promise<Placement> {
  const path = locate(into.lab.driver.instructions, into);
  if (!path) return nowhere('instructions', into);
  const earlier = await into.lab.sandbox.read(path);
  const data = await bytesOf(instructions, into);
  await into.changes.addFile(path, earlier ? Buffer.concat([earlier, Buffer.from('\n'), data]) : data);
  return { path };
}
