import type { Driver, Listed } from '../../../agents/driver.ts';
import {
  type Hook,
  type Part,
  partsOf,
  type Skill,
  type SlashCommand,
  type Subject,
} from '../../../capability/subject.ts';
import { Tree } from '../../../capability/tree.ts';
import type { Check } from '../../../contract/report.ts';
import type { Transcript } from '../../../lab/conversation/transcript.ts';
import { isRefusal } from '../../../lab/evidence/refusal.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { dialects } from '../../../model/dialects/index.ts';
import { worstOf } from '../../../util/checks.ts';
import { asRecord, parseJson } from '../../../util/json.ts';
import type { AskedUse } from '../by-hand.ts';
import type { CommandRun } from '../commands.ts';
import { actionsIn, type HookTurn, type TakenAction } from '../hooks/timeline.ts';
import type { Observation } from '../observation.ts';
import type { SurveyedServer } from '../servers.ts';
import { approvalCheck } from './approvals.ts';
import { tappedAs } from './calls.ts';
import { commandCheck } from './commands.ts';
import { equipmentCheck } from './equipment.ts';
import { guardChecks } from './hooks/guards.ts';
import { hookChecks } from './hooks/index.ts';
import type { HookEvidence } from './hooks/scene.ts';
import type { Judge } from './judge.ts';
import { instructionsChecks, isDescribedIn, meantText, subagentChecks } from './prompts.ts';
import { featureChecks } from './server-features.ts';
import { startedCheck, withheldFrom } from './server-start.ts';
import { settingsCheck } from './settings.ts';
import { filesCheck } from './skill-files.ts';
import { SkillChecks } from './skills.ts';
import { serverChecks } from './tools.ts';

/** All that a cell saw. */
export interface CellEvidence {
  /** Those that were installed. */
  parts: Part[];
  main: Observation;
  control: Observation & { firedAgain: Set<Hook> };
  servers: SurveyedServer[];
  /** The turns in which hooks were watched. `main` is one of them. */
  turns: HookTurn[];
  commands: Map<SlashCommand, CommandRun>;
  typedSkills: Map<Skill, Transcript>;
  askedUses: Map<Part, AskedUse>;
}

interface Judged {
  /** The rungs between `installed` and `removed`. */
  checks: Check[];
  stillNamed?: boolean | undefined;
}

export function judgeParts(seen: CellEvidence, driver: Driver, subject: Subject, judge: Judge): Map<Part, Judged> {
  const { parts, main, control, servers, commands, typedSkills, askedUses } = seen;
  const tree = new Tree(subject.files);
  const skills = new SkillChecks(main, control, judge);
  const hooks = partsOf(parts, 'hook');
  const ofHooks = hookEvidence(seen, driver, subject, judge, hooks.length > 0 ? besidesHooks(seen) : '');
  const guards = ofHooks && hooks.length > 0 ? guardChecks(hooks, ofHooks, subject) : [];
  const worked = (checks: Check[]) =>
    checks.some(({ id, status }) => id === 'used' && (status === 'pass' || status === 'warn'));

  function judgePart(part: Part): Judged {
    switch (part.kind) {
      case 'skill': {
        const checks = skills.checks(part, typedSkills.get(part));
        if (worked(checks))
          checks.push(
            ...filesCheck(part, main.references.get(part) ?? [], tree, judge),
            ...approvalCheck(part, askedUses.get(part), judge),
            ...settingsCheck(part, () => sentIn(typedSkills.get(part) ?? main.transcript), subject, judge),
          );
        return { checks, stillNamed: skills.lingers(part) };
      }
      case 'server': {
        const server = servers.find((it) => it.part === part) as SurveyedServer;
        // A tool is used as it should be if its calls work, and those that must be blocked are.
        const withGuards = (check: Check) => {
          const own = guards.filter(({ id, part }) => id === check.id && part === check.part);
          return own.length > 0 ? (worstOf([...own, check]) ?? check) : check;
        };
        const setting = { withheld: withheldFrom(server, subject), unshown: driver.mcp?.unshown };
        const checks = serverChecks(server, main, dialects[driver.dialect], setting, judge).map(withGuards);
        if (checks[0]?.status !== 'fail') checks.splice(1, 0, ...startedCheck(server, subject, tree, judge));
        return {
          checks: checks[0]?.status === 'fail' ? checks : [...checks, ...featureChecks(server, main, driver, judge)],
          stillNamed: server.tools.some((tool) => control.tools.has(tool)),
        };
      }
      case 'hook': {
        const stated = part === hooks.at(-1) ? guards.filter((it) => !it.part.startsWith('tool:')) : [];
        return {
          checks: [...(ofHooks ? hookChecks(part, ofHooks) : []), ...stated],
          stillNamed: control.firedAgain.has(part),
        };
      }
      case 'command': {
        const setting = {
          opening: main.transcript.request,
          hint: 'hint' in driver.commands ? driver.commands.hint : undefined,
        };
        const run = commands.get(part) as CommandRun;
        const checks = [commandCheck(part, run, setting, judge)];
        if (worked(checks))
          checks.push(
            ...approvalCheck(part, askedUses.get(part), judge),
            ...settingsCheck(part, () => sentIn(run), subject, judge),
          );
        return { checks };
      }
      case 'subagent': {
        const checks = subagentChecks(part, main, control, judge);
        // What ran under its name may be the agent's own.
        if (checks[0]?.status !== 'fail') checks.push(...equipmentCheck(part, main, driver, judge));
        const child = main.subagents.get(part)?.delegation?.child;
        if (child) checks.push(...settingsCheck(part, () => visibleText(child), subject, judge));
        return { checks, stillNamed: isDescribedIn(part, control) };
      }
      case 'instructions':
        return instructionsChecks(part, seen, judge);
    }
  }
  return new Map(parts.map((part) => [part, judgePart(part)]));
}

const sentIn = ({ requests }: Transcript) => visibleText(requests.findLast(({ tools }) => tools.length > 0));

/** Undefined for an agent that runs no hooks. */
export function hookEvidence(
  { turns, main, servers }: Pick<CellEvidence, 'turns' | 'main' | 'servers'>,
  { hookBehaviour: behaviour }: Driver,
  { files, runtimes, manifests, config }: Subject,
  judge: Judge,
  elsewhere = '',
): HookEvidence | undefined {
  const tree = new Tree(files);
  const { name, bin, dependencies } = asRecord(parseJson(tree.text('package.json')));
  const declared = [String(name), ...Object.keys({ ...runtimes, ...asRecord(bin), ...asRecord(dependencies) })];
  for (const action of turns.flatMap(actionsIn)) settleCall(action, servers);
  const unsetSettings = manifests
    .flatMap(({ userConfig = {} }) => Object.entries(userConfig))
    .flatMap(([key, fallback]) =>
      key in config.userConfig ? [] : { key, written: `\${user_config.${key}}`, fallback },
    );
  const isPrepared = config.prepare.length > 0;
  return behaviour && { turns, main, behaviour, elsewhere, tree, isPrepared, declared, unsetSettings, judge };
}

/** Whether a call reached its server is known only once the server's tap has been read. */
function settleCall(action: TakenAction, servers: SurveyedServer[]): void {
  const { call, outcome } = action;
  if (!call || !outcome) return;
  const server = servers.find(({ tools }) => tools.some(({ calls }) => calls.includes(call)));
  const tool = server?.tools.find(({ calls }) => calls.includes(call));
  const own = tool && tappedAs(call, tool, server?.traffic);
  action.done = server?.traffic ? own !== undefined : !isRefusal(outcome);
  action.trace = own && JSON.stringify(own.args);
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
