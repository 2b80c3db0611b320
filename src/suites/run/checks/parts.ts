import type { Driver } from '../../../agents/driver.ts';
import type { Hook, Part, SlashCommand, Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import type { Firing } from '../../../lab/evidence/hook-output.ts';
import { dialects } from '../../../model/dialects/index.ts';
import type { CommandRun } from '../commands.ts';
import type { Observation } from '../observe.ts';
import type { SurveyedServer } from '../servers.ts';
import { commandCheck } from './commands.ts';
import { hookCheck, shellCheck } from './hooks.ts';
import type { Judge } from './judge.ts';
import { instructionsArrival, instructionsCheck, subagentChecks } from './prompts.ts';
import { SkillChecks } from './skills.ts';
import { serverChecks } from './tools.ts';

/** All that a cell saw. */
export interface CellEvidence {
  /** Those that were installed. */
  parts: Part[];
  main: Observation;
  control: Observation & { firedAgain: Set<Hook> };
  servers: SurveyedServer[];
  firings: Map<Hook, Firing[]>;
  commands: Map<SlashCommand, CommandRun>;
}

interface Judged {
  /** The rungs between `installed` and `removed`. */
  checks: Check[];
  stillNamed?: boolean | undefined;
}

export function judgeParts(seen: CellEvidence, driver: Driver, subject: Subject, judge: Judge): Map<Part, Judged> {
  const { parts, main, control, servers, firings, commands } = seen;
  const skills = new SkillChecks(main, control, judge);
  const lastHook = parts.findLast(({ kind }) => kind === 'hook');

  function judgePart(part: Part): Judged {
    switch (part.kind) {
      case 'skill':
        return { checks: skills.checks(part), stillNamed: skills.lingers(part) };
      case 'server': {
        const server = servers.find((it) => it.part === part) as SurveyedServer;
        return {
          checks: serverChecks(server, main, dialects[driver.dialect], judge),
          stillNamed: server.tools.some((tool) => control.tools.has(tool)),
        };
      }
      case 'hook': {
        const authors = part === lastHook ? main.shell.slice(main.shell.length - subject.config.shell.length) : [];
        return {
          checks: [hookCheck(part, firings.get(part) ?? [], main, judge), ...authors.map(shellCheck)],
          stillNamed: control.firedAgain.has(part),
        };
      }
      case 'command':
        return {
          checks: [
            commandCheck(
              part,
              commands.get(part) as CommandRun,
              'hint' in driver.commands ? driver.commands.hint : undefined,
              judge,
            ),
          ],
        };
      case 'subagent': {
        // The agent may have a subagent of its own by this name.
        const opening = part.description?.slice(0, 40);
        const again = control.subagents.get(part)?.listed.description;
        return { checks: subagentChecks(part, main, judge), stillNamed: Boolean(opening && again?.includes(opening)) };
      }
      case 'instructions':
        return {
          checks: [instructionsCheck(part, subject, main, judge)],
          stillNamed: part.body.trim() !== '' && instructionsArrival(part, subject, control).state === 'whole',
        };
    }
  }
  return new Map(parts.map((part) => [part, judgePart(part)]));
}
