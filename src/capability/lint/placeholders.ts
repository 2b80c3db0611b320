import type { Markdown } from '../markdown.ts';
import type { Part, PluginFormat } from '../subject.ts';
import { inside } from '../tree.ts';
import type { Flag, LintFindings } from './finding.ts';

const ROOT = /\$\{?(CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\b\}?/g;

const AMOUNT = /\b(?:above|below|over|under|than|costs?|pay|about|up to) (\$\d)(?= |[.,]?$)/i;

/** The names for the plugin's folder that a format's agents replace. */
type Expanded = Partial<Record<PluginFormat, string[]>>;

const IN_SERVERS: Expanded = {
  'claude-plugin': ['CLAUDE_PLUGIN_ROOT'],
  'codex-plugin': [],
  'agent-plugin': ['PLUGIN_ROOT'],
  'gemini-extension': ['extensionPath'],
};
const IN_HOOKS: Expanded = {
  'claude-plugin': ['CLAUDE_PLUGIN_ROOT'],
  'codex-plugin': ['CLAUDE_PLUGIN_ROOT', 'PLUGIN_ROOT'],
  'gemini-extension': ['extensionPath'],
};

export function* lintPlaceholders(part: Part, texts: string[], flag: Flag): LintFindings {
  // A shell fallback such as ${A:-$B} is written for several agents on purpose.
  const used = texts.flatMap((text) => (text.includes(':-') ? [] : [...text.matchAll(ROOT)].map(([, name]) => name)));
  for (const format of part.formats) {
    const expanded = (part.kind === 'hook' ? IN_HOOKS : IN_SERVERS)[format];
    const foreign = expanded && used.find((name = '') => !expanded.includes(name));
    if (!foreign) continue;
    const fix = expanded[0]
      ? `Write \${${expanded[0]}} there; with several manifests, give each its own file.`
      : 'Give Codex its own MCP file, with "cwd": "." and relative paths.';
    yield {
      ...flag(
        'root-placeholder',
        part.line ?? 1,
        `It uses \${${foreign}}, which is not expanded in the ${format} format.`,
        fix,
      ),
      formats: [format],
    };
  }
}

/** The path below the plugin's folder that a word names, if it names one and no other variable. */
export function pathBelowRoot(word: string): string | undefined {
  const [, rest] =
    /^\$\{?(?:CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\}?\/([^$*]+)$/.exec(word.replaceAll('${/}', '/')) ?? [];
  return rest && inside('', rest);
}

/** `$1` is the second argument wherever it stands in prose, so "above $1 in total" loses its sum. */
export function* lintAmounts({ body, bodyLine }: Pick<Markdown, 'body' | 'bodyLine'>, flag: Flag): LintFindings {
  const lines = body.split('\n');
  const at = lines.findIndex((line) => AMOUNT.test(line));
  if (at < 0) return;
  const [, amount] = AMOUNT.exec(lines[at] ?? '') ?? [];
  const message = `It has the amount ${amount}, which Claude Code replaces with an argument when it is given some.`;
  yield flag('dollar-amount', bodyLine + at, message, `Write \\${amount}.`);
}
