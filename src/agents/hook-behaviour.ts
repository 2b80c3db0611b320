/** What an agent does with hooks, as data. `run` plans from it how to set each hook off. */

/** The actions that every agent has some way to take. */
export type ActionKind = 'shell' | 'read' | 'write' | 'edit' | 'skill' | 'subagent';

/** Tools that not every agent has, and that can be called with made-up arguments to no harm. */
export type ExtraKind = 'search' | 'glob' | 'list' | 'fetch' | 'web search' | 'to-do';
export type ToolKind = ActionKind | ExtraKind;

/** What the lab can bring about. `turn` is one headless prompt with its actions; each other costs a start of the agent. */
export type Occasion = 'turn' | 'approval' | 'resume' | 'compact' | 'clear' | 'command' | 'init' | 'maintenance';

export interface HookBehaviour {
  /** The names under which hooks see each action. One that the agent takes through its shell has none. An extra kind
   * is needed only where the agent does not take the usual name for it. */
  tools: Partial<Record<ToolKind, string>> & { shell: string };
  /** Tools that it offers only in its terminal UI. */
  uiTools?: string[];
  /**
   * The events that each occasion is known to cause, by their usual names: `Event`, or `Event:value` with the value that
   * a matcher is tried on. For `PostToolUseFailure` the value is the action whose failure counts.
   */
  fires: Partial<Record<Occasion, string[]>>;
  /** Its events that the lab cannot cause. */
  otherEvents: string[];
  /** Set where it goes on while some hooks still run. The scripted model then takes as long as they do, as a real one would. */
  unawaited?: true;
  /** Set where it heeds a hook's "ask", but the flag that approves tools in advance answers that question too. */
  grantsAsks?: true;
  /** The kinds of part whose frontmatter it reads hooks from. */
  inFrontmatter?: ('skill' | 'subagent')[];
  /** What a user types in a conversation to bring these about. */
  typed?: Partial<Record<'compact' | 'clear', string>>;
  /** The flags that bring these about, put after the program's name. */
  flags?: Partial<Record<'init' | 'maintenance', string[]>>;
  /**
   * For an agent whose hooks are functions: the source of a module that stands in for the plugin's script, and records
   * the calls of each function that `logs` names, as a hook's tap does.
   */
  tapModule?(script: { path: string; source: string }, logs: Record<string, string>, journal: string): string;
  /** Set where its search for scripts passes over hidden files. A tapped script then keeps its ending. */
  skipsHiddenScripts?: true;
}

/** What every agent with hooks has. */
export const COMMON_EVENTS: string[] = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse'];

/** The same, for a mode in which a turn's session ends with this reason. */
export function endingWith(reason: string, behaviour: HookBehaviour): HookBehaviour {
  const others = (behaviour.fires.turn ?? []).filter((event) => !event.startsWith('SessionEnd'));
  return { ...behaviour, fires: { ...behaviour.fires, turn: [...others, `SessionEnd:${reason}`] } };
}
