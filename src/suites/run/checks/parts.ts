import type { Driver, Listed } from '../../../agents/driver.ts';
import { type Hook, type Part, partsOf, type SlashCommand, type Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import type { Firing } from '../../../lab/evidence/hook-output.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { dialects } from '../../../model/dialects/index.ts';
import type { CommandRun } from '../commands.ts';
import type { Observation } from '../observe.ts';
import type { SurveyedServer } from '../servers.ts';
import { commandCheck } from './commands.ts';
import { hookCheck, shellCheck } from './hooks.ts';
import type { Judge } from './judge.ts';
import { instructionsChecks, isDescribedIn, meantText, subagentChecks } from './prompts.ts';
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
  const elsewhere = lastHook ? besidesHooks(seen) : '';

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
          checks: [
            hookCheck(part, firings.get(part) ?? [], main, judge, elsewhere),
            ...authors.map((run) => shellCheck(run, firings)),
          ],
          stillNamed: control.firedAgain.has(part),
        };
      }
      case 'command': {
        const setting = {
          opening: main.transcript.request,
          hint: 'hint' in driver.commands ? driver.commands.hint : undefined,
        };
        return { checks: [commandCheck(part, commands.get(part) as CommandRun, setting, judge)] };
      }
      case 'subagent':
        return { checks: subagentChecks(part, main, control, judge), stillNamed: isDescribedIn(part, control) };
      case 'instructions':
        return instructionsChecks(part, seen, judge);
    }
  }
  return new Map(parts.map((part) => [part, judgePart(part)]));
}

/** What the first request holds whatever hooks print: the agent's own words, and what it shows of the other parts. */
function besidesHooks({ parts, main, control }: CellEvidence): string {
  const { listedSkills, listedSubagents, transcript } = main;
  const opening = visibleText(transcript.request);
  const isNew = (before: Listed[]) => (listed: Listed) => !before.some(({ name }) => name === listed.name);
  const listed = [
    ...listedSkills.filter(isNew(control.listedSkills)),
    ...listedSubagents.filter(isNew(control.listedSubagents)),
  ];
  return [
    // A hook that outlived its removal is in the control too.
    control.firedAgain.size > 0 ? '' : visibleText(control.transcript.request),
    // A description in a list of bullets runs on into the next entries.
    ...listed.map(({ description = '' }) => description.split('\n- ', 1)[0]),
    ...partsOf(parts, 'instructions').flatMap((part) =>
      meantText(part)
        .split('\n')
        .filter((line) => opening.includes(line)),
    ),
  ].join('\n');
}
