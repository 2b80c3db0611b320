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

interface Intent {
  blocks: boolean;
  /** It blocks, stops the agent, or wants an approval, which nobody is there to give. */
  holdsBack: boolean;
  context: string;
}

/** What a hook asked for, in any vendor's wording. */
export function intentOf({ stdout, code }: Firing, event: string): Intent {
  // A hook that goes on in the background prints one object to say so, and another at its end.
  const output = parseJson(stdout) ?? parseJson(stdout.trim().split('\n').at(-1) ?? '');
  if (!isRecord(output)) {
    const feedsModel = code === 0 && ['SessionStart', 'UserPromptSubmit'].includes(usualEvent(event));
    return { blocks: code === 2, holdsBack: code === 2, context: feedsModel ? stdout : '' };
  }
  const fields = { ...output, ...(isRecord(output.hookSpecificOutput) && output.hookSpecificOutput) };
  const context = fields.additionalContext ?? fields.additional_context;
  const decisions = [fields.decision, fields.permissionDecision];
  const blocks = code === 2 || decisions.some((it) => it === 'block' || it === 'deny');
  return {
    blocks,
    holdsBack: blocks || decisions.includes('ask') || fields.continue === false,
    context: typeof context === 'string' ? context : '',
  };
}
