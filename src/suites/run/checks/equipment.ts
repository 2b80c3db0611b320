/** Whether a subagent gets the tools, skills and model that its frontmatter lists, read from the child's request. */

import type { Driver } from '../../../agents/driver.ts';
import type { ToolKind } from '../../../agents/hook-behaviour.ts';
import type { Skill, Subagent } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { arrival, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { namesakes, normalize } from '../../../lab/evidence/names.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { isNameOf, kindOfTool } from '../../../lab/evidence/tool-names.ts';
import type { ModelRequest } from '../../../model/dialect.ts';
import { evidence } from '../../../util/checks.ts';
import { unique } from '../../../util/lists.ts';
import { didYouMean } from '../../../util/spelling.ts';
import { listOf } from '../../../util/text.ts';
import type { Observation } from '../observation.ts';
import type { Judge } from './judge.ts';

/** What a list of tools is written to keep from a subagent. */
const POWERS: [string, ToolKind[]][] = [
  ['run commands', ['shell']],
  ['change files', ['write', 'edit']],
];

/** No check for a subagent that lists nothing, or that did not run. */
export function equipmentCheck(subagent: Subagent, main: Observation, driver: Driver, judge: Judge): Check[] {
  const { tools, denied = [], skills = [], model } = subagent.wants ?? {};
  const child = main.subagents.get(subagent)?.delegation?.child;
  if (!child || 'lacks' in driver.subagents || (!tools && denied.length + skills.length === 0 && !model)) return [];
  const on = judge.on('equipped', subagent);
  if (driver.subagents.file?.(subagent).text)
    return [
      on.skip(`It went in as a file in ${judge.agent}'s own format, with only its name, description and prompt.`),
    ];

  const has = [...child.tools.map(({ name }) => name), ...(driver.deferred?.names(child) ?? [])];
  const got = {
    evidence: evidence(
      'request',
      "The child's model and tools",
      `${modelOf(child)}\n${has.join(', ') || '(none)'}`,
      1200,
    ),
  };
  const lost = tools?.filter((tool) => isLost(tool, has, main)) ?? [];
  const isBare =
    tools && tools.length > 0 && !tools.some((tool) => tool === '*' || has.some((name) => isSameTool(tool, name)));
  if (isBare && lost.length > 0) {
    const hint = `${didYouMean(lost[0] ?? '', main.builtIns)}This agent's tools are ${listOf(main.builtIns, 30)}.`;
    return [on.fail(`It got none of the tools that it lists: ${listOf(tools)}.`, { ...got, hint })];
  }
  const unlisted =
    !tools || tools.includes('*') ? [] : POWERS.filter(([, kinds]) => can(has, kinds) && !can(tools, kinds));
  const unloaded = skills.filter((name) => !holdsSkill(child, name, main));
  const kept = denied.filter((tool) => has.some((name) => isSameTool(tool, name)));
  const faults = [
    lost.length > 0 && `It did not get ${listOf(lost)}.`,
    unlisted.length > 0 &&
      `It can ${unlisted.map(([what]) => what).join(' and ')}, although its list has no tool for that.`,
    kept.length > 0 && `It has ${listOf(kept)}, which it lists under disallowedTools.`,
    unloaded.length > 0 && `Its request lacks the skill ${listOf(unloaded)}.`,
    model &&
      driver.subagents.choosesModel &&
      !isModel(model, child, main) &&
      `It asks for the model ${model}, and ran on ${modelOf(child)}.`,
  ].filter(Boolean);
  if (faults.length > 0)
    return [
      on.warn(faults.join(' '), {
        ...got,
        hint:
          unloaded.length > 0
            ? 'Not every agent gives a subagent its skills, and none gives it one with disable-model-invocation.'
            : 'List its tools under `tools`. Names of tools and models differ between agents, so ship a file for each.',
      }),
    ];
  const absent = tools?.filter((tool) => tool !== '*' && !has.some((name) => isSameTool(tool, name))) ?? [];
  const aside = absent.length > 0 ? ` ${judge.agent} offers no ${listOf(unique(absent))} here.` : '';
  return [on.pass(`It got what it lists.${aside}`, got)];
}

function can(tools: string[], kinds: ToolKind[]): boolean {
  return tools.some((tool) =>
    /^(MultiEdit|NotebookEdit)$/.test(tool) ? kinds.includes('edit') : kinds.some((kind) => isNameOf(kind, tool)),
  );
}

function isSameTool(listed: string, name: string): boolean {
  const kind = kindOfTool(listed);
  if (!listed.startsWith('mcp_'))
    return normalize(listed) === normalize(name) || (kind !== undefined && isNameOf(kind, name));
  // `mcp__server` and `mcp__server__*` stand for all of a server's tools.
  return normalize(name) === normalize(listed) || name.startsWith(`${listed.replace(/_*\*$/, '')}__`);
}

/** A tool that this agent does not have at all, or a server that the subject does not bring, is no loss. */
function isLost(listed: string, has: string[], { builtIns, tools }: Observation): boolean {
  if (listed === '*' || has.some((name) => isSameTool(listed, name))) return false;
  if (listed.startsWith('mcp_'))
    return [...tools.keys()].some(({ server }) => normalize(listed).includes(normalize(server)));
  const kind = kindOfTool(listed);
  // Subagents start no subagents in most agents, whatever they list.
  if (kind) return kind !== 'subagent' && kind !== 'to-do' && builtIns.some((name) => isNameOf(kind, name));
  return (
    didYouMean(listed, builtIns) !== '' && !builtIns.includes(listed) && !/^(Multi|Notebook|Task|Todo)/.test(listed)
  );
}

/** A skill that the subject does not bring may be one that its users have. */
function holdsSkill(child: ModelRequest, name: string, { skills, listedSkills, transcript }: Observation): boolean {
  const isIt = ({ name: own, folder }: Skill) => [own, folder].includes(name.replace(/^.*:/, ''));
  const skill = [...skills.keys()].find(isIt);
  if (!skill)
    return (
      namesakes(listedSkills, { names: [name] }).length > 0 ||
      didYouMean(
        name,
        [...skills.keys()].map(({ folder }) => folder),
      ) === ''
    );
  const lines = markerLines(skill.body, new SentText(visibleText(transcript.request)));
  return arrival(lines, '', new SentText(visibleText(child))).state !== 'absent';
}

function modelOf({ body, path }: ModelRequest): string {
  return String(body.model ?? /models\/([^:/]+)/.exec(path)?.[1] ?? '');
}

function isModel(wanted: string, child: ModelRequest, { transcript }: Observation): boolean {
  if (wanted === 'inherit') return !transcript.request || modelOf(child) === modelOf(transcript.request);
  // A short name that was sent as it is written was not known to the agent.
  if (modelOf(child) === wanted && !/[\d-]/.test(wanted)) return false;
  return modelOf(child).includes(wanted.replace(/\[.*/, '').toLowerCase());
}
