/** What the model is to ask for, given a subject's parts. */

import type { Driver, InstalledServer } from '../../agents/driver.ts';
import { type Hook, type Part, partsOf, type Skill, type Subagent, type Subject } from '../../capability/subject.ts';
import { Tree } from '../../capability/tree.ts';
import { guessedTriggers } from './hooks/guesses.ts';
import { eventOf, isOnTools, plannedTriggers, type Trigger, triggersOf } from './hooks/plan.ts';
import type { ToolUnderTest } from './mcp/calls.ts';
import { resourcesOf, type SurveyedServer } from './servers.ts';

export interface Agenda {
  /** The subject's files, to which its skills may refer. */
  tree: Tree;
  skills: Skill[];
  tools: ToolUnderTest[];
  resources: { id: string; server: InstalledServer; uri: string }[];
  subagents: Subagent[];
  triggers: Trigger[];
  /** What a subagent is to do, for the hooks in its frontmatter. */
  errands: Map<string, Trigger>;
  /** The matchers of hooks on subagents. One of the agent's own is run for each that the subject's do not fit. */
  subagentMatchers: (string | undefined)[];
  /** False in the control, where tools and subagents are only looked for. */
  act: boolean;
}

export function agendaOf(
  parts: Part[],
  servers: SurveyedServer[],
  subject: Subject,
  { hookBehaviour }: Driver,
  pluginOf: (part: Part) => string | undefined = () => undefined,
): Agenda {
  const hooks = partsOf(parts, 'hook');
  const tree = new Tree(subject.files);
  const planned = plannedTriggers(hooks, hookBehaviour, subject.config);
  const isStated = planned.some(({ stated }) => stated?.blocked);
  const ofMainAgent = hooks.filter(({ owner }) => !owner?.startsWith('subagent:'));
  const triggers = [
    ...planned,
    ...(hookBehaviour && !isStated ? guessedTriggers(ofMainAgent, hookBehaviour, tree) : []),
  ];
  const errandOf = (hook: Hook) =>
    hook.owner?.startsWith('subagent:') && isOnTools(hook) && hookBehaviour
      ? triggersOf(hook, hookBehaviour)
          .filter(({ kind, fails }) => !fails && ['shell', 'read', 'write'].includes(kind))
          .slice(0, 1)
          .map((trigger) => [hook.owner ?? '', trigger] as const)
      : [];
  const onSubagents = hooks.filter(
    (hook) => !hook.owner?.startsWith('subagent:') && /^Subagent(Start|Stop)$/.test(eventOf(hook)),
  );
  return {
    tree,
    skills: partsOf(parts, 'skill'),
    tools: servers.flatMap(({ tools }) => tools),
    resources: servers.flatMap((server) =>
      resourcesOf(server).map((it) => ({ ...it, server: { name: server.part.name, plugin: pluginOf(server.part) } })),
    ),
    subagents: partsOf(parts, 'subagent'),
    triggers,
    errands: new Map(hooks.toReversed().flatMap(errandOf)),
    subagentMatchers: [
      ...onSubagents.map(({ matcher }) => matcher),
      ...(triggers.some(({ kind }) => kind === 'subagent') ? [undefined] : []),
    ],
    act: true,
  };
}

/** After the removal, it is enough to look for each part and to run one command. */
export function controlAgenda(agenda: Agenda): Agenda {
  return { ...agenda, act: false, triggers: agenda.triggers.slice(0, 1), subagentMatchers: [] };
}
