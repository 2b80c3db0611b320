import { asText } from '../document.ts';
import { readMarkdown } from '../markdown.ts';
import { ALLOWED_TOOLS } from '../parts/prompts.ts';
import { partsOf, type SlashCommand } from '../subject.ts';
import { flagger, type LintFindings, type LintScope } from './finding.ts';
import { lintEncoding, lintFrontmatter, requireText } from './frontmatter.ts';
import { lintAmounts } from './placeholders.ts';

/** Gemini's schema for a local subagent is closed. */
const GEMINI_AGENT_FIELDS = [
  ...['kind', 'name', 'description', 'display_name', 'tools', 'mcp_servers'],
  ...['model', 'temperature', 'max_turns', 'timeout_mins'],
];

export function* lintCommands({ subject, tree, document }: LintScope): LintFindings {
  for (const command of partsOf(subject.parts, 'command').filter(({ inline }) => !inline)) {
    const markdown = command.syntax === 'markdown' ? readMarkdown(tree, command.file) : undefined;
    const source = markdown ?? document(command.file);
    if (!source) continue;
    const flag = flagger(source, command.id);
    if (markdown) yield* lintFrontmatter(tree, markdown, flag, false);
    else if (source.fault) continue;
    if (markdown) yield* lintAmounts(markdown, flag);
    if (!command.body.trim()) {
      yield flag(
        'command-prompt',
        1,
        'It has no prompt.',
        markdown ? 'Write one below the frontmatter.' : 'Add prompt = "…".',
      );
    }
    const [foreign, own] = placeholders(command);
    if (!command.place && command.body.includes(foreign) && !command.body.includes(own)) {
      const line =
        tree
          .text(command.file)
          .split('\n')
          .findIndex((text) => text.includes(foreign)) + 1 || 1;
      yield flag('command-arguments', line, `It uses ${foreign}, which stays literal in this format.`, `Write ${own}.`);
    }
  }
}

function placeholders({ syntax, formats }: SlashCommand): [foreign: string, own: string] {
  const braces = syntax === 'toml' || formats.includes('qwen-extension');
  return braces ? ['$ARGUMENTS', '{{args}}'] : ['{{args}}', '$ARGUMENTS'];
}

export function* lintSubagents({ subject, tree }: LintScope): LintFindings {
  for (const agent of partsOf(subject.parts, 'subagent').filter(({ file }) => file.endsWith('.md'))) {
    const markdown = readMarkdown(tree, agent.file);
    const flag = flagger(markdown, agent.id);
    if (!(yield* lintFrontmatter(tree, markdown, flag, true))) continue;
    const { fields } = markdown;
    yield* requireText(markdown, 'description', flag);
    // The rest is about a file that several agents are to read.
    if (agent.place) continue;
    yield* requireText(markdown, 'name', flag);
    const name = asText(fields.name);
    if (name?.trim() && !/^[a-z0-9_-]+$/.test(name)) {
      const message = `Its name, "${name}", has more than lower-case letters, digits, hyphens and underscores.`;
      yield flag('name-format', ['name'], message, 'Keep to those characters.');
    }
    if (!agent.body.trim()) yield flag('body-empty', 1, 'It has no prompt.', 'Write one below the frontmatter.');
    if (/^(red|blue|green|yellow|purple|orange|pink|cyan|magenta)$/i.test(asText(fields.color) ?? '')) {
      const message = `Its color is a colour's name, which OpenCode and its forks refuse.`;
      yield flag('subagent-color', ['color'], message, 'Leave color out, if OpenCode users are to install it.');
    }
    if (typeof fields.tools === 'string') {
      const message = "Its tools are one string, Claude Code's form, which Gemini CLI and OpenCode refuse.";
      yield flag('subagent-tools', ['tools'], message, 'Leave tools out, or ship a file for each agent.');
    }
    const misnamed = fields.tools === undefined && ALLOWED_TOOLS.find((key) => key in fields);
    if (misnamed)
      yield flag('field-misspelt', [misnamed], `It has "${misnamed}", which limits no subagent.`, 'Write "tools".');
    const unknown = Object.keys(fields).filter((key) => !GEMINI_AGENT_FIELDS.includes(key));
    if (unknown.length > 0 && agent.formats.includes('gemini-extension')) {
      const message = `Its frontmatter has fields that Gemini CLI refuses: ${unknown.join(', ')}.`;
      yield flag('subagent-fields', unknown.slice(0, 1), message, 'Remove them.');
    }
  }
}

export function* lintInstructions({ subject, tree }: LintScope): LintFindings {
  for (const { id, file } of partsOf(subject.parts, 'instructions'))
    yield* lintEncoding(tree.bytes(file), flagger({ file, lineOf: () => 1 }, id));
}
