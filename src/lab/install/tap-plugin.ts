/** Puts taps into the subject's copy, where the agent will read them. Nothing else of the author's files is changed. */
import { posix } from 'node:path';
import { type Hook, isFunction, type Part, partsOf, type Server } from '../../capability/subject.ts';
import { setValue } from '../../install/edit.ts';
import { setIfParsable } from './changes.ts';
import { HookTaps } from './hook-taps.ts';
import type { Destination } from './place-parts.ts';
import { ServerTaps } from './server-taps.ts';

async function tapServer(part: Server, file: string, into: Destination): Promise<void> {
  const { lab, root, serverTaps } = into;
  const { command = '', url = '' } = into.expanded(part);
  const set = (key: string, value: string) =>
    part.path && setIfParsable(lab.sandbox, file, [[[...part.path, key], value]]);
  if (ServerTaps.canStandIn(part)) await set('command', posix.basename(await serverTaps.script(part, { command })));
  else if (command.startsWith(`${root}/`)) await serverTaps.replaceProgram(part, command);
  // One whose address holds a variable is left for the agent to fill in.
  else if (ServerTaps.canProxy(part) && url === part.url) await set('url', await serverTaps.proxy(part, url));
}

export async function tapInPlace(part: Part, into: Destination): Promise<void> {
  const { lab, root, taps, serverTaps } = into;
  const file = `${root}/${part.file}`;
  if (part.kind === 'server' && serverTaps.watching) await tapServer(part, file, into);
  if (part.kind !== 'hook' || isFunction(part) || !HookTaps.canWatch(part)) return;
  const [at, command] = [[...part.path, 'command'], await taps.wrap(part, String(part.handler.command))];
  if (!part.owner) return setIfParsable(lab.sandbox, file, [[at, command]]);
  const text = (await lab.sandbox.read(file))?.toString() ?? '';
  const frontmatter = /(?<=^\s*---[ \t]*\r?\n)[\s\S]*?\n(?=---)/;
  await lab.sandbox.write(
    file,
    text.replace(frontmatter, (yaml) => setValue(yaml, 'yaml', at, command)),
  );
}

/** Returns a module to install in place of a plugin's script, if that has hooks. */
export async function tapScript(
  script: string,
  parts: Part[],
  { lab, taps }: Destination,
): Promise<string | undefined> {
  const hooks: Hook[] = partsOf(parts, 'hook').filter(isFunction);
  const { tapModule } = lab.driver.hookBehaviour ?? {};
  if (hooks.length === 0 || !tapModule) return undefined;
  const logs = await Promise.all(hooks.map(async (hook) => [hook.event, await taps.logOf(hook)]));
  const source = (await lab.sandbox.read(script))?.toString() ?? '';
  const path = `${lab.sandbox.paths.lab}/taps/${posix.parse(script).name}.mjs`;
  await lab.sandbox.write(path, tapModule({ path: script, source }, Object.fromEntries(logs), taps.journal));
  return path;
}
