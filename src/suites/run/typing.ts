/** What a user types goes to the agent's terminal UI where a headless run cannot take it, or has lost it. */
import type { RunMode } from '../../agents/modes.ts';
import type { Check } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { describeEnd, modeOf, type Transcript } from '../../lab/conversation/transcript.ts';
import { screenOf } from '../../lab/evidence/screen.ts';

/** `inUi` says why a headless cell turned to the UI. */
export type TypedTurn = Transcript & { inUi?: 'needed' | 'lost' | undefined };

interface Typing<Item, Turn> {
  /** Set where it is known that a headless run cannot take these. */
  needsUi: boolean;
  type(items: Item[], mode: RunMode): Promise<Map<Item, Turn>>;
  hasWorked(item: Item, turn: Turn): boolean;
}

export async function typeAsUser<Item, Turn extends TypedTurn>(
  { mode, driver }: AgentLab,
  items: Item[],
  { needsUi, type, hasWorked }: Typing<Item, Turn>,
): Promise<Map<Item, Turn>> {
  if (mode === 'interactive' || !driver.ui) return type(items, mode);
  const turns = needsUi ? new Map<Item, Turn>() : await type(items, mode);
  const open = items.filter((item) => {
    const turn = turns.get(item);
    return needsUi || (turn && !hasWorked(item, turn));
  });
  for (const [item, turn] of open.length > 0 ? await type(open, 'interactive') : [])
    if (needsUi || turn.stuck || hasWorked(item, turn)) turns.set(item, { ...turn, inUi: needsUi ? 'needed' : 'lost' });
  return turns;
}

/** The check of something that was typed, with how that was done. `hint` tells why a headless run may lose it. */
export function asTyped(check: Check, turn: TypedTurn, agent: string, hint?: string): Check {
  const { id, part, location, status, message } = check;
  const own = { ...check, ...modeOf(turn) };
  if (turn.stuck) {
    const rest = { id, part, ...(location && { location }), ...modeOf(turn), evidence: screenOf(turn) };
    const stuck = `${agent} ${describeEnd(turn)}`;
    return turn.inUi === 'needed'
      ? { ...rest, status: 'skip', message: `Only its terminal UI can show this, and ${stuck}.` }
      : { ...rest, status: 'error', message: `A headless run lost it, and ${stuck}, so that is no verdict.` };
  }
  if (status === 'fail' || status === 'error') own.evidence = [...check.evidence, ...screenOf(turn)];
  if (turn.inUi === 'needed')
    return { ...own, message: `${message} Only its terminal UI can show this, so it ran there.` };
  if (turn.inUi !== 'lost' || (status !== 'pass' && status !== 'warn')) return own;
  return {
    ...own,
    status: 'warn',
    cause: 'headless',
    message: `It works in ${agent}'s terminal UI, and fails in a headless run.${status === 'warn' ? ` ${message}` : ''}`,
    hint: check.hint ?? hint ?? 'Only those who run the agent from a script are affected.',
  };
}
