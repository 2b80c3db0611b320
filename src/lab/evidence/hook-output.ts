import { isRecord, parseJson } from '../../util/json.ts';

/** Other vendors' names for the usual events. */
const SYNONYMS: Record<string, string> = {
  BeforeTool: 'PreToolUse',
  AfterTool: 'PostToolUse',
  BeforeAgent: 'UserPromptSubmit',
  AfterAgent: 'Stop',
  PreCompress: 'PreCompact',
};

export const SHELL_TOOL = /\b(Bash|run_shell_command)\b/g;

export function usualEvent(event: string): string {
  return SYNONYMS[event] ?? event;
}

/** One run of a hook. */
export interface Firing {
  input: string;
  stdout: string;
  stderr: string;
  /** Undefined if it was killed before it ended. */
  code: number | undefined;
}

/** What a hook asked for, in any vendor's wording. */
export function intentOf({ stdout, code }: Firing, event: string): { blocks: boolean; context: string } {
  // A hook that goes on in the background prints one object to say so, and another at its end.
  const output = parseJson(stdout) ?? parseJson(stdout.trim().split('\n').at(-1) ?? '');
  if (!isRecord(output)) {
    const feedsModel = code === 0 && ['SessionStart', 'UserPromptSubmit'].includes(usualEvent(event));
    return { blocks: code === 2, context: feedsModel ? stdout : '' };
  }
  const fields = { ...output, ...(isRecord(output.hookSpecificOutput) && output.hookSpecificOutput) };
  const context = fields.additionalContext ?? fields.additional_context;
  return {
    blocks: code === 2 || [fields.decision, fields.permissionDecision].some((it) => it === 'block' || it === 'deny'),
    context: typeof context === 'string' ? context : '',
  };
}
