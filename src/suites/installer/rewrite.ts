// The home `rewritten`: the agent's own commands write the installer's entry again.
import { isDeepStrictEqual } from 'node:util';
import type { Target } from '../../agents/target.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { ServerSpec } from '../../install/servers.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { runCommands } from '../../lab/install/agent-commands.ts';
import type { HomeSetup } from './homes.ts';
import { launchOf } from './launch.ts';
import type { Package } from './packages.ts';
import { type Client, type Place, placesOf } from './places.ts';
import { readConfig } from './read-config.ts';

/** Why the entry was not written again, as a sentence. */
export interface NotRewritten {
  reason: string;
  /** Set where the agent's command should have done it. */
  output?: string;
}

/** Takes a config's text, and gives what the agent made of it. */
export type Rewrite = (
  text: string,
  server: ServerSpec,
  place: Place,
  setting: HomeSetup,
) => Promise<string | NotRewritten>;

/** What is known before anything runs. */
export function whyNotRewritten({ framework, driver, agent }: Client & Target, scope: Scope, { kind }: Package) {
  if (kind !== 'mcp')
    return 'This home is tried only under `mcp`: agents have commands that write a server, and none that write other entries.';
  if (!driver) return `${framework.name} is config-only, so no command of its own can write the entry again.`;
  if (!driver.serverCommands?.scopes.includes(scope))
    return `${framework.name} has no command that writes a ${scope}-level server without asking questions.`;
  return agent ? undefined : `${framework.name} would have to write the entry again, and no agent ran.`;
}

/** The agent works on a copy of the config, in a home of its own. So nothing else that it writes reaches the trial. */
export function rewriter(open: () => Promise<AgentLab>): Rewrite {
  return async (...given) => {
    const lab = await open();
    return rewriteIn(lab, ...given).finally(() => lab.dispose());
  };
}

async function rewriteIn(lab: AgentLab, ...[text, server, place, setting]: Parameters<Rewrite>): ReturnType<Rewrite> {
  const { sandbox, driver, scope } = lab;
  const { name, command = '', args, env } = server;
  const commands = driver.serverCommands;
  const inLab = placesOf(setting, scope, { ...sandbox.paths, platform: setting.platform });
  const path = inLab[setting.places.indexOf(place)]?.path ?? '';
  const launchNow = async () => {
    const now = (await sandbox.read(path))?.toString() ?? '';
    const entry = readConfig(now, [place])?.items.find((item) => item.name === name);
    return { now, launch: entry && setting.framework.mcp && launchOf(name, entry.value, setting.framework.mcp) };
  };
  const failed = (what: string, output = '') => ({
    reason: `${setting.framework.name} did not write the entry again: ${what}`,
    output,
  });

  await sandbox.write(path, text);
  if (commands?.remove) {
    const refusal = await runCommands(lab, [commands.remove(name, scope)]);
    if (refusal) return failed(refusal.message, refusal.output);
    if ((await launchNow()).launch) return failed('its command did not take the old one out.');
  }
  const refusal = await runCommands(lab, commands ? [commands.add({ name, command, args, env }, scope)] : []);
  if (refusal) return failed(refusal.message, refusal.output);
  const { now, launch } = await launchNow();
  if (typeof launch !== 'object') return failed('its command left no usable entry in that file.', now);
  if (!commands?.remove && now === text) return { reason: `${setting.framework.name} left the config as it was.` };
  return isDeepStrictEqual(launch, server)
    ? now
    : {
        reason: `The command of ${setting.framework.name} cannot write all that the entry holds, such as a working folder.`,
      };
}
