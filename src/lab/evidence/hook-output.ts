/** What a hook asked for, in any vendor's wording. Whether this agent heeds that wording is what is being tested. */
import { parse } from 'jsonc-parser';
import { asRecord, isRecord, parseJson } from '../../util/json.ts';

/** Other vendors' names for the usual events. */
const SYNONYMS: Record<string, string> = {
  BeforeTool: 'PreToolUse',
  AfterTool: 'PostToolUse',
  BeforeAgent: 'UserPromptSubmit',
  AfterAgent: 'Stop',
  PreCompress: 'PreCompact',
  UserPromptSubmitted: 'UserPromptSubmit',
  AgentStop: 'Stop',
  'tool.execute.before': 'PreToolUse',
  'tool.execute.after': 'PostToolUse',
  'chat.message': 'UserPromptSubmit',
  'permission.ask': 'PermissionRequest',
  'experimental.session.compacting': 'PreCompact',
};
/** On these, what a hook prints as plain text is meant for the model. */
const TAKE_PLAIN_TEXT = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion'];
export const TOOL_EVENTS: string[] = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionRequest',
  'PermissionDenied',
];

export function usualEvent(event: string): string {
  return SYNONYMS[event] ?? event;
}

/** One run of a hook. */
export interface Firing {
  /** Its place among the firings of all hooks in the sandbox. */
  index: number;
  input: string;
  /** `NAME=value` lines: what the agent added to the sandbox's variables. */
  env: string;
  stdout: string;
  stderr: string;
  /** Undefined if it was killed before it ended. */
  code: number | undefined;
  /** Of `stdin`, `stdout` and `stderr`, those that the agent gave it as sockets. The tap gives it files. */
  sockets?: string[];
}

export interface Intent {
  decision?: 'block' | 'ask' | 'allow' | undefined;
  /** Why it blocks. */
  reason: string;
  /** It wants the agent to stop altogether. */
  stops: boolean;
  context: string;
  /** What it printed that is not JSON, on an event where the usual format does not take that as context. */
  plain: string;
  /** What the tool is to be given, and what the model is to get as its result. */
  input?: unknown;
  result?: unknown;
}

const DECISIONS: Record<string, Intent['decision']> = {
  block: 'block',
  deny: 'block',
  ask: 'ask',
  allow: 'allow',
  approve: 'allow',
};

/** An object among other lines, or one that is not quite JSON, still shows what was meant. */
function objectIn(stdout: string): Record<string, unknown> | undefined {
  const text = stdout.trim();
  // A hook that goes on in the background prints one object to say so, and another at its end.
  const start = text.search(/^\{\s*"/m);
  const candidates = [parseJson(text), parseJson(text.split('\n').at(-1) ?? '')];
  const whole = isRecord(candidates[0]) ? candidates[0] : undefined;
  const meant = /"(hookSpecificOutput|decision|permissionDecision|additionalContext|continue|async)"/.test(text);
  return whole ?? (meant ? [candidates[1], start >= 0 && parse(text.slice(start))].find(isRecord) : undefined);
}

export function intentOf({ stdout, stderr, code }: Pick<Firing, 'stdout' | 'stderr' | 'code'>, event: string): Intent {
  const output = objectIn(stdout);
  const outer = { ...output, ...asRecord(output?.hookSpecificOutput) };
  const fields = { ...outer, ...asRecord(outer.decision) };
  const text = (...values: unknown[]) => values.find((value): value is string => typeof value === 'string') ?? '';
  const decisions = [fields.permissionDecision, fields.behavior, fields.decision].map(
    (it) => DECISIONS[text(it).toLowerCase()],
  );
  const plain = !output && code === 0 ? stdout : '';
  const takesPlain = TAKE_PLAIN_TEXT.includes(usualEvent(event));
  return {
    decision: code === 2 ? 'block' : (['block', 'ask', 'allow'] as const).find((it) => decisions.includes(it)),
    reason: text(
      fields.permissionDecisionReason,
      fields.reason,
      fields.message,
      code === 2 && (stderr.trim() || output ? stderr : stdout),
    ),
    stops: fields.continue === false || fields.cancel === true,
    context:
      (takesPlain && plain) ||
      text(fields.additionalContext, fields.additional_context, fields.context, fields.contextModification),
    plain: takesPlain ? '' : plain,
    input:
      fields.updatedInput ??
      fields.updated_input ??
      fields.modifiedArgs ??
      fields.overrideInput ??
      asRecord(output?.hookSpecificOutput).tool_input,
    result: fields.updatedToolOutput ?? fields.updatedMCPToolOutput ?? asRecord(fields.modifiedResult).textResultForLlm,
  };
}

/** The tool that a firing was about, if any. */
export function toolOf({ input }: Pick<Firing, 'input'>): { name: string | undefined; args: unknown } {
  const { tool_name, toolName, tool_input, toolInput, toolArgs, tool_call, tool_result } = asRecord(parseJson(input));
  const call = asRecord(tool_call ?? tool_result);
  const name = tool_name ?? toolName ?? call.name;
  const args = typeof toolArgs === 'string' ? parseJson(toolArgs) : toolArgs;
  return { name: typeof name === 'string' ? name : undefined, args: tool_input ?? toolInput ?? args ?? call.input };
}
