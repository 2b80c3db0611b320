/** Things of the user's own, put in before the subject. They must survive it, and show that the lab can read the agent. */
import type { Subject } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { resolvePlace } from '../../install/client-schema.ts';
import { addServer, serverEntry } from '../../install/servers.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { verdicts } from '../../util/checks.ts';
import type { Agenda } from './agenda.ts';
import type { Judge } from './checks/judge.ts';
import { listingEvidence } from './checks/skills.ts';
import type { Observation } from './observation.ts';
import { USERS_SKILL } from './observe.ts';

/** Hooks, commands and skills take it for granted that the project is a repository. */
const MAKE_REPOSITORY =
  'git init -q && git -c user.name=lab -c user.email=lab@localhost commit -q --allow-empty -m Start';

export async function plantUsersOwn(
  { sandbox, target, scope }: AgentLab,
  { parts, installer }: Subject,
): Promise<void> {
  if (target.agent) await sandbox.run({ argv: ['sh', '-c', MAKE_REPOSITORY] });
  const system = { ...sandbox.paths, platform: sandbox.system.platform };
  const { skills, mcp } = target.framework;
  const dir = resolvePlace(skills, scope, system);
  if (dir && (installer || parts.some(({ kind }) => kind === 'skill' || kind === 'hook'))) {
    await sandbox.write(
      `${dir}/${USERS_SKILL}/SKILL.md`,
      `---\nname: ${USERS_SKILL}\ndescription: Was here first.\n---\nStay.\n`,
    );
  }
  // A real agent's config already holds the settings that point it at the model.
  const file = resolvePlace(mcp, scope, system);
  if (mcp && file && !target.agent) {
    const server = {
      name: 'users-own-server',
      transport: 'stdio' as const,
      command: 'true',
      args: [],
      env: {},
      headers: {},
    };
    await sandbox.write(file, addServer(undefined, mcp, server.name, serverEntry(mcp, server)));
  }
}

/** Without this, a version that lists skills in a new way would seem to drop them all. */
export function readabilityCheck({ skills }: Agenda, control: Observation, { agent }: Judge): Check | undefined {
  if (skills.length === 0 || control.listedSkills.some(({ name }) => name === USERS_SKILL)) return undefined;
  return verdicts('completed', 'cell').error(
    `A sound skill of the lab's own is missing from ${agent}'s request, so no verdict would be fair.`,
    {
      hint: 'This version may read or list skills in a way that its driver does not know. Try the pinned version.',
      evidence: listingEvidence('skills', control.listedSkills),
    },
  );
}
