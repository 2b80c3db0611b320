/** One cell of `run`: install the subject, run the agent, remove the subject, run the agent again. */

import { commandLineOf } from '../../capability/hook-source.ts';
import { type Part, partsOf, type Subject } from '../../capability/subject.ts';
import type { CellContext } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { Installation } from '../../lab/install/installation.ts';
import { recordPluginWrites } from '../../lab/install/plugin-writes.ts';
import type { PreparedSubject } from '../../lab/install/prepare.ts';
import { evidence } from '../../util/checks.ts';
import { digest } from '../../util/text.ts';
import { strayBlocks } from './checks/hooks/guards.ts';
import { installChecks, removeChecks } from './checks/installer.ts';
import { Judge } from './checks/judge.ts';
import { type CellEvidence, judgeParts } from './checks/parts.ts';
import { mockChecks, strayCalls } from './checks/settings-used.ts';
import { exercise, runControl } from './exercise.ts';
import { configDamage, installedCheck, ownerOf, removedCheck } from './files.ts';
import { summaryOf } from './mcp/summaries.ts';
import { runtimeChecks } from './runtimes.ts';
import { askAgentAbout, obstacleCheck, surveyServers, unbuiltCheck } from './servers.ts';
import { checkedAgainstSoundParts } from './sound-parts.ts';
import { plantUsersOwn } from './users-own.ts';

/** Records the checks on `cell`. Returns what they were judged by, if the agent ran to the end. */
export async function climb(
  lab: AgentLab,
  staged: PreparedSubject,
  cell: CellContext,
  onInstalled?: (subject: Subject) => void,
): Promise<CellEvidence | undefined> {
  await plantUsersOwn(lab, staged.subject);
  const installation = await Installation.stage(lab, staged);
  const { subject, authors } = installation;
  const prepared = { ...staged, subject };
  const judge = new Judge(lab.target.framework.name, subject);
  onInstalled?.(subject);
  if (authors) cell.check(...installChecks(authors, subject.parts.length, judge.agent));

  const hooks = partsOf(subject.parts, 'hook');
  if (hooks.length > 0)
    cell.facts.hooks = hooks.map((it) => ({ part: it.id, digest: digest(it.matcher ?? '', commandLineOf(it)) }));

  const servers = await surveyServers(installation, prepared);
  // A server that cannot start stays out, since it would keep some agents from starting at all.
  const failing = servers.filter(({ obstacle }) => obstacle);
  installation.serverTaps.watching = lab.target.agent !== undefined;
  const install = () => installation.install({ without: failing.map(({ part }) => part) });
  cell.facts.evidence.push(...(await recordPluginWrites(installation, install)));
  if (!installation.refusal) await askAgentAbout(failing, lab, installation);
  const stuck = failing.filter(({ obstacle }) => obstacle);
  for (const server of stuck) if (server.obstacle) cell.check(obstacleCheck(server, server.obstacle, judge));
  if (!authors) cell.facts.installedBy = installation.plugin ? 'plugin' : 'parts';
  cell.facts.evidence.push(...evidence('diff', 'What was installed', installation.changes.describe(), 8000));

  if (lab.target.agent)
    cell.check(
      ...(await runtimeChecks(subject, lab.sandbox)),
      ...strayCalls(subject, servers),
      ...strayBlocks(subject),
    );

  // An installer that succeeds has shown that it can do without what the lab tried to fetch for it.
  const isMoot = authors && !authors.installing?.failure && subject.config.prepare.length === 0;
  if (!isMoot) cell.check(...unbuiltCheck(prepared, servers));

  const placed = new Map<Part, string>();
  for (const [part, placement] of installation.placements) {
    if (stuck.some((server) => server.part === part)) continue;
    const check =
      'path' in placement
        ? await installedCheck(part, placement.path, installation, judge)
        : judge.on('installed', part).skip(placement.skipped, placement.unsupported ? { cause: 'unsupported' } : {});
    cell.check(check);
    if ('path' in placement && check.status === 'pass') placed.set(part, placement.path);
  }

  const asks = lab.target.agent !== undefined && placed.size > 0;
  const withSubject = asks ? await exercise(lab, installation, placed, servers, cell, judge) : undefined;
  const tools = servers.flatMap((server) => server.tools.filter(({ late }) => !late));
  if (tools.length > 0) cell.facts.tools = tools.map((tool) => summaryOf(tool, withSubject?.main.tools.get(tool)));
  const allRan =
    withSubject !== undefined && servers.every(({ obstacle, traffic }) => !obstacle && traffic?.greeted !== false);
  cell.check(
    ...mockChecks(
      subject,
      installation.mocks.all,
      allRan && !partsOf(subject.parts, 'server').some((it) => installation.exclusion(it)),
    ),
  );
  const refusal = await installation.remove();
  if (authors) cell.check(...removeChecks(authors));
  const control = withSubject && (await runControl(lab, installation, withSubject, cell, judge));
  if (asks && !control) return undefined;

  const seen = withSubject && control && { ...withSubject, control, parts: [...placed.keys()] };
  const judged = seen && judgeParts(seen, lab.driver, subject, judge);
  const leftovers = await installation.leftovers();
  const owners = leftovers.map((leftover) => ownerOf(leftover, [...placed.keys()]));
  const damage = await configDamage(installation);
  const all: Check[] = [];
  for (const [part, path] of placed) {
    const { checks = [], stillNamed } = judged?.get(part) ?? {};
    const left = leftovers.filter((_, index) => owners[index] === part);
    all.push(...checks, await removedCheck(part, path, installation, { refusal, damage, left, stillNamed }, judge));
  }
  for (const check of control ? await checkedAgainstSoundParts(all, lab, control) : all) cell.check(check);
  return seen;
}
