/** Input that a hook's source reads, and that the agent did not send. Such a hook runs, exits with 0 and does nothing. */
import type { ToolKind } from '../../agents/hook-behaviour.ts';
import { asRecord, parseJson } from '../../util/json.ts';
import { type Firing, toolOf } from './hook-output.ts';
import { TOOL_NAMES } from './tool-names.ts';

interface Field {
  /** Spellings that nothing but a hook's input has. */
  names: string[];
  /** Spellings that any program has. They excuse a hook, and never accuse it. */
  common?: string[];
  /** The event, or the kinds of tool, in whose input it belongs. */
  on: RegExp | ToolKind[];
}

const FIELDS: Field[] = [
  {
    names: ['user_prompt', 'userPrompt', 'user_message', 'userMessage', 'user_input'],
    common: ['prompt'],
    on: /^UserPromptSubmit$/,
  },
  { names: ['tool_name', 'toolName'], on: /ToolUse|^Permission/ },
  { names: ['tool_input', 'toolInput', 'toolArgs', 'tool_args'], on: /ToolUse|^Permission/ },
  {
    names: ['tool_response', 'tool_result', 'tool_output', 'toolResponse', 'toolResult', 'toolOutput'],
    on: /^PostToolUse$/,
  },
  { names: ['file_path', 'filePath'], common: ['path'], on: ['read', 'write', 'edit'] },
  { names: ['new_string', 'new_str', 'newString'], on: ['edit'] },
];
/** Variables that guides have promised. An agent puts all this on stdin. */
const VARIABLE =
  /(?:\$\{?|env\.|env\[["']|environ(?:\.get\(|\[)["']|getenv\(["'])((?:CLAUDE_)?TOOL_(?:INPUT|NAME|OUTPUT|RESULT|ARGS)\w*|CLAUDE_(?:FILE_PATHS?|USER_PROMPT|PROMPT))\b/g;

export interface MissingInput {
  /** As it would stand in a sentence, such as "`user_prompt`". */
  reads: string;
  /** What the agent sent in its place. */
  sent: string;
}

/** As a property, a key in quotes, a step of a jq filter, or a name taken out of an object. */
function reads(source: string, name: string): boolean {
  return new RegExp(
    `(?<!\\bos|\\bsys)\\.${name}\\b(?!\\s*=[^=])|["']${name}\\\\?["'](?!\\s*:\\s*[\\w{["'])|\\{[^{}]{0,200}\\b${name}\\b[^{}]{0,200}\\}\\s*=[^=>]`,
  ).test(source);
}

/** `event` has its usual name, and `kind` is that of the action that set the hook off. */
export function missingInput(
  source: string,
  firing: Firing,
  event: string,
  kind: ToolKind | undefined,
): MissingInput | undefined {
  const input = asRecord(parseJson(firing.input));
  const { name: tool, args } = toolOf(firing);
  for (const { names, common = [], on } of FIELDS) {
    const isOfTool = Array.isArray(on);
    if (isOfTool ? !kind || !on.includes(kind) : !on.test(event)) continue;
    const sent = Object.keys(isOfTool ? asRecord(args) : input);
    const read = names.filter((name) => reads(source, name));
    // A patch names its files, and a hook that knows of patches can find them there.
    const readsPatch =
      isOfTool && tool === 'apply_patch' && /\*\*\* |Update File|apply_patch/.test(source.replace(/matcher.*/g, ''));
    const gets = [...read, ...common.filter((name) => reads(source, name))].some((name) => sent.includes(name));
    if (!read[0] || gets || readsPatch) continue;
    const instead = [...names, ...common].filter((name) => sent.includes(name));
    return {
      reads: `\`${read[0]}\``,
      sent: (instead.length > 0 ? instead : sent).map((name) => `\`${name}\``).join(', '),
    };
  }

  const quotes = (name: string) => new RegExp(`["']${name}["']`).test(source);
  const foreign =
    kind && tool && !source.includes(tool) && TOOL_NAMES[kind].filter((name) => /[A-Z_]/.test(name)).find(quotes);
  if (foreign && reads(source, 'tool_name')) return { reads: `the tool name "${foreign}"`, sent: `"${tool}"` };

  const usesStdin = Object.keys(input).some((name) => name.includes('_') && reads(source, name));
  const unset = [...source.matchAll(VARIABLE)]
    .map(([, name = '']) => name)
    .find((name) => !usesStdin && !new RegExp(`(^|\\W)${name}=`).test(`${source}\n${firing.env}`));
  return unset ? { reads: `the variable ${unset}`, sent: 'its input as JSON on stdin' } : undefined;
}
