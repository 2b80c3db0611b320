// How a real agent shows that it has taken each of crosslab's members.
import type { Driver } from '../../agents/driver.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { matchTools } from '../../lab/evidence/names.ts';
import type { OfferedTool } from '../../model/dialect.ts';
import { sha256 } from '../../util/tree-diff.ts';
import { eventually } from '../../util/waiting.ts';
import type { Found } from './contents.ts';
import type { HomeSetup } from './homes.ts';
import { eventName } from './hook-forms.ts';
import { hookTrace, subagentOf } from './package-files.ts';
import { HOOK_EVENT, type ItemKind, type PackageMember, PROMPT_BODY, TOOL } from './packages.ts';
import type { HookItem } from './read-config.ts';

export const PROMPT = 'Say hello.';
/** Some agents do not wait for a hook. */
const HOOK_PATIENCE_MS = 5000;

export interface Answer {
  name: string;
  verb: 'advertise' | 'run' | 'expand';
  isSeen: boolean;
}

/** Whether a turn with one shell command is sure to set it off. An installer may have chosen another event. */
function isSetOff({ event, matcher }: HookItem, driver: Driver): boolean {
  const isOn = (...usual: string[]) => usual.some((it) => eventName(driver, it) === event);
  if (isOn('PreToolUse', 'PostToolUse')) return !matcher || matcher === driver.hookBehaviour?.tools.shell;
  return !matcher && isOn(HOOK_EVENT);
}

/** Of a plugin that went in whole, the skill shows that the agent loaded it. What else it takes is the agent's affair. */
function membersToAsk({ members, package: it }: HomeSetup, copies: Found[], driver: Driver): PackageMember[] {
  if (it.isOwn) return [];
  const isWhole = it.kind === 'plugin' && (copies.length === 0 || copies.some(({ kind }) => kind === 'plugin'));
  if (isWhole) return it.members.filter(({ kind }) => kind === 'skill');
  return members.filter(
    ({ kind }) => kind !== 'plugin' && (kind === 'mcp' || kind === 'skill' || !('lacks' in driver[`${kind}s`])),
  );
}

/** `copies` are the package's items in the agent's home. */
export async function question(lab: AgentLab, setting: HomeSetup, copies: Found[]) {
  const { driver, sandbox } = lab;
  const members = membersToAsk(setting, copies, driver);
  const has = (wanted: ItemKind) => members.some(({ kind }) => kind === wanted);
  const copyOf = (wanted: ItemKind) => copies.find(({ kind }) => kind === wanted);
  const nameOf = ({ kind, name }: PackageMember) =>
    copyOf(kind)
      ?.name.replace(/\.[^/]*$/, '')
      .replaceAll('/', ':') ?? name;

  for (const member of members.filter(({ kind }) => kind === 'subagent' && lab.scope === 'project')) {
    const hash = sha256(`${copyOf('subagent')?.value}`);
    const trust =
      'trust' in driver.subagents && driver.subagents.trust?.(lab.context, subagentOf(member.name, ''), hash);
    if (trust) await lab.applySettings([trust]);
  }
  // The installer may have tried the hook itself.
  if (has('hook')) await sandbox.remove([hookTrace(setting)]);

  let listed = { skill: [] as string[], subagent: [] as string[], tools: [] as OfferedTool[] };
  const transcript = await lab.ask(PROMPT, {
    async script(actions) {
      const [skill = [], subagent = []] = [actions.skills(), actions.subagents()].map((all) =>
        all.map(({ name }) => name),
      );
      listed = { skill, subagent, tools: has('mcp') ? await actions.tools() : [] };
      if (has('hook')) {
        await actions.shell('true');
        await eventually(HOOK_PATIENCE_MS, hasRun);
      }
      return undefined;
    },
  });

  async function hasRun(): Promise<boolean> {
    return (await sandbox.read(hookTrace(setting))) !== undefined;
  }

  async function answer(member: PackageMember): Promise<Answer | undefined> {
    const { kind, name } = member;
    if (kind === 'hook') {
      const [isSeen, hook] = [await hasRun(), copyOf('hook')?.hook];
      return isSeen || !hook || isSetOff(hook, driver) ? { name, verb: 'run', isSeen } : undefined;
    }
    if (kind === 'command') {
      const { request } = await lab.ask('today', { command: { name: nameOf(member), plugin: undefined } });
      return {
        name,
        verb: 'expand',
        isSeen: request?.supplied.some(({ text }) => text.includes(PROMPT_BODY)) ?? false,
      };
    }
    const isSeen =
      kind === 'mcp'
        ? matchTools([{ server: name, name: TOOL }], listed.tools).size > 0
        : listed[kind === 'skill' ? kind : 'subagent'].some((it) => it.includes(name));
    return { name, verb: 'advertise', isSeen };
  }

  const answers: Answer[] = [];
  if (transcript.request) for (const member of members) answers.push(...[(await answer(member)) ?? []].flat());
  return {
    ...transcript,
    answers,
    offered: [...listed.skill, ...listed.subagent, ...listed.tools.map(({ name }) => name)],
  };
}
