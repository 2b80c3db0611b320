import type { Part, PluginFormat } from '../subject.ts';
import { inside } from '../tree.ts';
import type { Flag, LintFindings } from './finding.ts';

const ROOT = /\$\{?(CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\b\}?/g;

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
