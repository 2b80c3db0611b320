/** The two checks that read files: `installed` and `removed`. */

import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Part } from '../../capability/subject.ts';
import { messageOf } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import { parseConfig } from '../../install/edit.ts';
import { readServers } from '../../install/servers.ts';
import type { Leftover } from '../../lab/evidence/leftovers.ts';
import type { Refusal } from '../../lab/install/agent-commands.ts';
import type { Installation } from '../../lab/install/installation.ts';
import { evidence } from '../../util/checks.ts';
import { isRecord } from '../../util/json.ts';
import type { Judge } from './checks/judge.ts';

async function hasEntry(name: string, file: string, { lab }: Installation): Promise<boolean> {
  const { mcp } = lab.target.framework;
  return mcp !== undefined && Object.hasOwn(readServers((await lab.sandbox.read(file))?.toString(), mcp), name);
}

export async function installedCheck(
  part: Part,
  path: string,
  installation: Installation,
  judge: Judge,
): Promise<Check> {
  const on = judge.on('installed', part);
  const { refusal, plugin, lab } = installation;
  const inPlugin = installation.inPlugin(part);
  if (refusal && inPlugin) {
    return on[refusal.isLabs ? 'error' : 'fail'](`${judge.agent} refused the plugin: ${refusal.message}`, {
      ...(refusal.isLabs
        ? { hint: 'It was killed, or this version does not take the command. Try again, or try the pinned version.' }
        : { cause: 'agent', hint: 'Its output says why. `crosslab lint` checks the manifest.' }),
      evidence: evidence('stderr', "The agent's output", refusal.output, 1500),
    });
  }
  // The name is compared here, because a file system that ignores letter case would find skill.md as well.
  const misnamed = part.kind === 'skill' && posix.basename(part.file) !== 'SKILL.md';
  if (misnamed)
    return on.fail(`${judge.agent} reads ${path}, and there is no such file.`, {
      hint: `Rename ${part.file} to SKILL.md, in capitals.`,
    });
  if (part.place)
    return on.pass(
      installation.authors ? `The installer put it in ${part.place}.` : `${judge.agent} got ${part.file}, in ${path}.`,
    );
  if (inPlugin) return on.pass(`${judge.agent} installed it as part of the ${plugin?.format} "${plugin?.name}".`);
  if ('asItIs' in (installation.placements.get(part) ?? {})) return on.pass(`Its file is in ${path}, as it is.`);
  const there = part.kind === 'server' ? await hasEntry(part.name, path, installation) : await lab.sandbox.read(path);
  return there
    ? on.pass(`It is in ${path}.`)
    : on.fail(`It is not in ${path}.`, { hint: 'Check that it is a file, and no link that leads out of the subject.' });
}

/** The keys whose values `after` has lost or changed. Agents add keys of their own, which is no harm. */
export function lostKeys(before: unknown, after: unknown, path: string[] = []): string[] {
  if (isRecord(before) && isRecord(after))
    return Object.keys(before).flatMap((key) => lostKeys(before[key], after[key], [...path, key]));
  return isDeepStrictEqual(before, after) ? [] : [path.join('.')];
}

/** What is wrong with the files that were edited, now that the edits are undone. */
export async function configDamage({ changes, lab, root }: Installation): Promise<Map<string, string>> {
  const damage = new Map<string, string>();
  for (const [file, { format, before }] of changes.edited) {
    const text = (await lab.sandbox.read(file))?.toString();
    try {
      const lost = lostKeys(parseConfig(before, format), parseConfig(text, format));
      if (lost.length > 0) damage.set(file, `The user's own settings in ${file} were changed: ${lost.join(', ')}.`);
      else if (text?.includes(root)) damage.set(file, `${file} still refers to the subject.`);
    } catch (error) {
      damage.set(file, `${file} can no longer be read: ${messageOf(error)}`);
    }
  }
  return damage;
}

/** The part to tell of a leftover: the one that it is a copy of, or else one that runs code and so could have made it. */
export function ownerOf({ copyOf }: Leftover, parts: Part[]): Part | undefined {
  const holds = (part: Part) => copyOf === part.file || (part.kind === 'skill' && copyOf?.startsWith(`${part.dir}/`));
  return parts.find(holds) ?? parts.find(({ kind }) => kind === 'hook' || kind === 'server') ?? parts[0];
}

export interface Aftermath {
  refusal: Refusal | undefined;
  damage: Map<string, string>;
  /** What was left behind of this part. */
  left: Leftover[];
  /** Whether the agent names the part in the control run. Undefined where that cannot be seen. */
  stillNamed: boolean | undefined;
}

export async function removedCheck(
  part: Part,
  path: string,
  installation: Installation,
  { refusal, damage, left, stillNamed }: Aftermath,
  judge: Judge,
): Promise<Check> {
  const on = judge.on('removed', part);
  const { authors } = installation;
  if (authors && !authors.removing)
    return on.skip('No command removes it.', { hint: 'Give yours as `remove`, beside `install` in crosslab.yaml.' });
  // The check on that command tells of it.
  if (authors?.removing?.failure)
    return on.skip('Not reached, since the command for the removal failed.', { cause: 'not-reached' });
  const hint = authors
    ? 'Have the command under `remove` undo all that the one under `install` did, and nothing else.'
    : 'Something in the subject copies or registers itself when it runs. Make it leave the config alone.';
  const inPlugin = installation.inPlugin(part);
  if (refusal && inPlugin)
    return on[refusal.isLabs ? 'error' : 'fail'](`${judge.agent} could not remove the plugin: ${refusal.message}`, {
      evidence: evidence('stderr', "The agent's output", refusal.output, 1500),
    });
  if (stillNamed) return on.fail(`${judge.agent} still uses it after its removal.`, { hint });
  const harm = damage.get(path) ?? (authors && part === installation.parts[0] ? [...damage.values()][0] : undefined);
  if (harm) return on.fail(harm, { hint });
  if (authors?.remains(part))
    return on.fail(`After the command for its removal, it is still in ${part.place}.`, { hint });
  if (!inPlugin && !authors) {
    const stays =
      part.kind === 'server'
        ? await hasEntry(part.name, path, installation)
        : !installation.changes.edited.has(path) && (await installation.lab.sandbox.read(path));
    if (stays) return on.fail(`It is still in ${path}.`, { hint });
  }
  const listed = evidence('text', 'Left behind', left.map(({ path }) => path).join('\n'), 1500);
  const copy = left.find(({ copyOf }) => copyOf !== undefined);
  if (copy) return on.fail(`A copy of ${copy.copyOf} is still in ${copy.path}.`, { hint, evidence: listed });
  if (left[0]) {
    return on.warn(`${left[0].path} was made while the subject ran, and is still there.`, {
      hint: "Keep a plugin's own files in the data folder that the agent gives it, which goes when the plugin does.",
      evidence: listed,
    });
  }
  const files = inPlugin
    ? `${judge.agent} uninstalled the plugin`
    : "It is gone from the files, and the user's own settings are intact";
  return on.pass(stillNamed === undefined ? `${files}.` : `${files}. The agent no longer uses it.`);
}
