/** What vendors call their built-in tools, and how a hook's matcher is read. */
import type { ActionKind, ExtraKind, ToolKind } from '../../agents/hook-behaviour.ts';

const ACTIONS: Record<ActionKind, string[]> = {
  shell: ['Bash', 'run_shell_command', 'shell', 'run_commands'],
  read: ['Read', 'read_file', 'view', 'read_files'],
  write: ['Write', 'write_file', 'create', 'apply_patch', 'editor'],
  edit: ['Edit', 'replace', 'apply_patch', 'editor'],
  skill: ['Skill', 'activate_skill', 'skills'],
  subagent: ['Agent', 'Task', 'invoke_agent', 'spawn_agent'],
};
const EXTRAS: Record<ExtraKind, string[]> = {
  search: ['Grep', 'grep_search', 'search_file_content', 'search_codebase'],
  glob: ['Glob'],
  list: ['LS', 'list_directory'],
  fetch: ['WebFetch', 'web_fetch', 'FetchURL', 'fetch_web_content'],
  'web search': ['WebSearch', 'web_search', 'google_web_search'],
  'to-do': ['TodoWrite', 'todo_write', 'write_todos', 'TodoList'],
};

export const TOOL_NAMES: Record<ToolKind, string[]> = { ...ACTIONS, ...EXTRAS };
export const ACTION_KINDS = Object.keys(ACTIONS) as ActionKind[];
export const EXTRA_KINDS = Object.keys(EXTRAS) as ExtraKind[];

export function isNameOf(kind: ToolKind, name: string): boolean {
  return TOOL_NAMES[kind].some((known) => known.toLowerCase() === name.toLowerCase());
}

export function kindOfTool(name: string): ToolKind | undefined {
  return [...ACTION_KINDS, ...EXTRA_KINDS].find((kind) => isNameOf(kind, name));
}

export function isWildcard(matcher: string | undefined): boolean {
  return !matcher || matcher === '*' || matcher === '.*';
}

/** The names in a matcher that is a plain list, such as `Edit|Write`. Empty for a pattern. */
export function listedIn(matcher = ''): string[] {
  return /^[\w\s,|-]+$/.test(matcher) ? matcher.split(/[,|]/).map((name) => name.trim()) : [];
}

/** As Claude Code, whose format it is, reads a matcher: a list of exact names, or else a regular expression. */
export function fits(matcher: string | undefined, value: string): boolean {
  if (isWildcard(matcher)) return true;
  if (listedIn(matcher).length > 0) return listedIn(matcher).includes(value);
  try {
    return new RegExp(matcher ?? '').test(value);
  } catch {
    return false;
  }
}

/** Whether the author meant this kind of tool, in any vendor's name and even by a matcher that cannot work, such as `bash(git *)`. */
export function aimsAt(matcher: string | undefined, kind: ToolKind): boolean {
  const words = matcher?.replace(/\((\?[!<].*?)\)|(?<=\w)\(.*?\)|mcp_\S*?(?=\||$)/g, '').match(/\w+/g) ?? [];
  return TOOL_NAMES[kind].some((name) => fits(matcher, name)) || words.some((word) => isNameOf(kind, word));
}

/** A matcher with each action's name as an agent has it. */
export function translated(matcher: string, tools: Partial<Record<ToolKind, string>>): string {
  return matcher.replace(/\b\w+\b/g, (word) => {
    const kind = [...ACTION_KINDS, ...EXTRA_KINDS].find(
      (each) => TOOL_NAMES[each].includes(word) && /[A-Z_]/.test(word),
    );
    return (kind && tools[kind]) ?? word;
  });
}
