/** Puts taps into the author's own files, where the agent will read them. Nothing else of those files is changed. */
import { posix } from 'node:path';
import { type Hook, isFunction, type Part, type Server } from '../../capability/subject.ts';
import { LabError } from '../../contract/errors.ts';
import { formatOf, type KeyPath, setValue } from '../../install/edit.ts';
import { Changes } from './changes.ts';
import { HookTaps } from './hook-taps.ts';
import type { Destination } from './place-parts.ts';
import { ServerTaps } from './server-taps.ts';

/** A plugin's taps stay, so that a hook which outlives its removal is seen. */
function editsFor({ place }: Part, { lab, tapEdits }: Destination): Changes {
  return place ? tapEdits : new Changes(lab.sandbox);
}

/** A file that is too broken to edit stays for the agent to refuse. Of a list of words, the first is replaced. */
async function replace(part: Part, file: string, at: KeyPath, value: string, into: Destination): Promise<void> {
  const change = (current: unknown) => (Array.isArray(current) ? [value, ...current.slice(1)] : value);
  await editsFor(part, into)
    .set(file, at, change, formatOf(file))
    .catch((error) => {
      if (!(error instanceof LabError)) throw error;
    });
}

async function tapServer(part: Server, file: string, into: Destination): Promise<void> {
  const { root, serverTaps } = into;
  const { command = '', url = '' } = into.expanded(part);
  const set = (key: string, value: string) => part.path && replace(part, file, [...part.path, key], value, into);
  if (ServerTaps.canStandIn(part)) await set('command', posix.basename(await serverTaps.script(part, { command })));
  else if (part.place && part.command === command && command)
    await set('command', await serverTaps.script(part, { command }));
  else if (command.startsWith(`${root}/`)) await serverTaps.replaceProgram(part, command);
  // One whose address holds a variable is left for the agent to fill in.
  else if (ServerTaps.canProxy(part) && url === part.url) await set('url', await serverTaps.proxy(part, url));
}

/** `file` is the part's file, as the agent reads it. */
export async function tapInPlace(part: Part, file: string, into: Destination): Promise<void> {
  const { taps, serverTaps } = into;
  if (part.kind === 'server' && serverTaps.watching) await tapServer(part, file, into);
  if (part.kind !== 'hook' || isFunction(part) || !HookTaps.canWatch(part)) return;
  const at = [...part.path, 'bash' in part.handler ? 'bash' : 'command'];
  const command = await taps.wrap(part, String(part.handler.command));
  if (!part.owner) return replace(part, file, at, command, into);
  const frontmatter = /(?<=^\s*---[ \t]*\r?\n)[\s\S]*?\n(?=---)/;
  await editsFor(part, into).edit(
    file,
    'yaml',
    (text) => text?.replace(frontmatter, (yaml) => setValue(yaml, 'yaml', at, command)),
    (_, original) => original,
  );
}

async function tapModuleFor(path: string, source: string, hooks: Hook[], { lab, taps }: Destination) {
  const { tapModule } = lab.driver.hookBehaviour ?? {};
  if (hooks.length === 0 || !tapModule) return undefined;
  const logs = await Promise.all(
    hooks.map(async (hook) => [hook.handler.listensTo ?? hook.event, await taps.logOf(hook)]),
  );
  return tapModule({ path, source }, Object.fromEntries(logs), taps.journal);
}

/** Returns a module to install in place of a plugin's script, if that has hooks. */
export async function tapScript(script: string, hooks: Hook[], into: Destination): Promise<string | undefined> {
  const { sandbox } = into.lab;
  const source = hooks.length > 0 ? (await sandbox.read(script))?.toString() : '';
  const module = await tapModuleFor(script, source ?? '', hooks, into);
  if (!module) return undefined;
  const path = `${sandbox.paths.lab}/taps/${posix.parse(script).name}.mjs`;
  await sandbox.write(path, module);
  return path;
}

/** For a script that the agent finds by itself. It moves aside, to a name that is loaded the same but not sought. */
export async function tapScriptInPlace(script: string, hooks: Hook[], into: Destination): Promise<void> {
  const source = await into.lab.sandbox.read(script);
  const aside = into.lab.driver.hookBehaviour?.skipsHiddenScripts
    ? script.replace(/[^/]+$/, '.untapped.$&')
    : script.replace(/\.\w+$/, (ending) => `.untapped${{ '.js': '.jsx', '.ts': '.mts' }[ending] ?? ending}`);
  const module = source && (await tapModuleFor(aside, source.toString(), hooks, into));
  if (!module) return;
  await into.tapEdits.addFile(aside, source);
  await into.tapEdits.addFile(script, module);
}
