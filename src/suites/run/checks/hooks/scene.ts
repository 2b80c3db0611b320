import type { HookBehaviour } from '../../../../agents/hook-behaviour.ts';
import type { Hook } from '../../../../capability/subject.ts';
import type { Tree } from '../../../../capability/tree.ts';
import type { Evidence } from '../../../../contract/report.ts';
import { type Firing, toolOf } from '../../../../lab/evidence/hook-output.ts';
import { isNameOf } from '../../../../lab/evidence/tool-names.ts';
import { evidence } from '../../../../util/checks.ts';
import { isOnTools } from '../../hooks/plan.ts';
import { type HookTurn, type Moment, momentOf, type TakenAction } from '../../hooks/timeline.ts';
import type { Observation } from '../../observation.ts';
import type { Judge } from '../judge.ts';

/** All that the hooks of a cell are judged by. */
export interface HookEvidence {
  turns: HookTurn[];
  main: Observation;
  behaviour: HookBehaviour;
  /** What a first request holds from other sources than hooks. */
  elsewhere: string;
  tree: Tree;
  /** Whether the author's own commands add files to that tree. */
  isPrepared: boolean;
  /** The programs that the subject says it needs. */
  declared: string[];
  /** The plugin's settings that crosslab.yaml gives no value, as placeholders, with their defaults. */
  unsetSettings: { key: string; written: string; fallback: string | undefined }[];
  judge: Judge;
}

/** A firing, with where it stands. */
export interface Sighting {
  firing: Firing;
  turn: HookTurn;
  at: Moment['at'];
  /** The action that it was about. Undefined for a firing on something that the agent did by the way. */
  action: TakenAction | undefined;
}

export const grantedInAdvance = (agent: string) =>
  `The hook wanted the user asked, and the way in which the lab runs ${agent} answers yes in advance.`;

export function sightingsOf(hook: Hook, { turns, behaviour }: HookEvidence): Sighting[] {
  return turns.flatMap((turn) =>
    (turn.firings.get(hook) ?? []).map((firing) => {
      const at = momentOf(firing, turn);
      const candidates = typeof at === 'string' ? [] : [at, ...(at.errand ? [at.errand] : [])];
      const tool = toolOf(firing).name;
      const action = isOnTools(hook) ? candidates.find((it) => tool && isCallOf(it, tool, behaviour)) : candidates[0];
      return { firing, turn, at, action };
    }),
  );
}

/** The name under which this agent's hooks see an action. */
export function hookNameOf({ kind, names }: TakenAction, { tools }: HookBehaviour): string | undefined {
  if (kind === 'other') return undefined;
  return kind === 'tool' || (names && kind !== 'subagent') ? names?.[0] : tools[kind];
}

function isCallOf(action: TakenAction, tool: string, behaviour: HookBehaviour): boolean {
  if (action.kind === 'other') return false;
  const name = hookNameOf(action, behaviour) ?? (action.kind === 'read' ? behaviour.tools.shell : undefined);
  return name === tool || (action.kind !== 'tool' && isNameOf(action.kind, tool));
}

export function outputEvidence({ code, stdout, stderr }: Firing): Evidence[] {
  const exit = `exit ${code ?? 'unknown'}`;
  const printed = evidence('text', `The hook's output (${exit})`, stdout, 1200);
  const all = [...evidence('stderr', `The hook's stderr (${exit})`, stderr, 1200), ...printed];
  return all.length > 0 ? all : evidence('text', `The hook's output (${exit})`, '(none)');
}
