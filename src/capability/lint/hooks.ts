import { bytesOf } from '../../util/content.ts';
import { asRecord, isRecord } from '../../util/json.ts';
import { didYouMean } from '../../util/spelling.ts';
import { asText, type Document } from '../document.ts';
import { sourceOfHook } from '../hook-source.ts';
import { readMarkdown } from '../markdown.ts';
import { type Hook, isFunction, partsOf } from '../subject.ts';
import type { Tree } from '../tree.ts';
import { type Flag, flagger, type LintFindings, type LintScope } from './finding.ts';
import { lintPlaceholders, pathBelowRoot } from './placeholders.ts';

const SHARED_EVENTS = ['SessionStart', 'SessionEnd', 'Notification'];
const CLAUDE_EVENTS = [
  ...SHARED_EVENTS,
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest', 'UserPromptSubmit'],
  ...['Stop', 'SubagentStart', 'SubagentStop', 'PreCompact', 'PostCompact', 'Setup', 'PermissionDenied'],
  ...['UserPromptExpansion', 'PostToolBatch', 'StopFailure'],
];
const GEMINI_EVENTS = [
  ...SHARED_EVENTS,
  ...['BeforeTool', 'AfterTool', 'BeforeAgent', 'AfterAgent', 'BeforeModel', 'AfterModel'],
  ...['BeforeToolSelection', 'PreCompress'],
];

/** What keeps a file's handlers from being found at all. */
export function* lintHookFile(document: Document): LintFindings {
  const flag = flagger(document);
  const shape = '{"hooks": {"<event>": [{"hooks": [{"type": "command", "command": "…"}]}]}}';
  const { hooks } = document.fields;
  if (!isRecord(hooks) && Object.keys(document.fields).length > 0) {
    yield flag('hook-shape', ['hooks'], `${document.file} has no "hooks" map at its top.`, `Write it as ${shape}.`);
  }
  for (const [event, groups] of Object.entries(asRecord(hooks))) {
    const isHandler = (item: unknown) => isRecord(item) && ('type' in item || 'command' in item);
    const isGroup = (item: unknown) =>
      isHandler(item) || (isRecord(item) && Array.isArray(item.hooks) && item.hooks.every(isHandler));
    if (Array.isArray(groups) && groups.every(isGroup)) continue;
    yield flag(
      'hook-shape',
      ['hooks', event],
      `"${event}" is not a list of groups of handlers.`,
      `Write it as ${shape}.`,
    );
  }
}

export function* lintHooks({ subject, tree, document }: LintScope): LintFindings {
  for (const hook of partsOf(subject.parts, 'hook')) {
    // Copilot's own format has other events, no groups, and a key for each shell.
    if (isFunction(hook) || 'bash' in hook.handler || 'powershell' in hook.handler) continue;
    const source = hook.owner ? readMarkdown(tree, hook.file) : document(hook.file);
    if (!source) continue;
    const flag = flagger(source, hook.id);
    const command = asText(hook.handler.command) ?? '';
    // In an agent's own config, events have that agent's names.
    if (!hook.place) yield* lintEvent(hook, flag);
    yield* lintHandler(hook, flag);
    yield* lintPlaceholders(hook, [command], flag);
    yield* lintScripts(tree, hook, command, flag);
    yield* lintSource(hook, sourceOfHook(tree, hook), flag);
  }
}

/** Claude Code adds events often, so only a near miss, or another agent's event, counts there. */
function* lintEvent({ event, formats, line = 1 }: Hook, flag: Flag): LintFindings {
  const forGemini = formats.includes('gemini-extension');
  const forOthers = formats.length !== 1 || !forGemini;
  if (forGemini && !GEMINI_EVENTS.includes(event)) {
    const fix = `${didYouMean(event, GEMINI_EVENTS)}Its events are ${GEMINI_EVENTS.join(', ')}.`;
    yield {
      ...flag('hook-event', line, `Gemini CLI has no event named ${event}.`, fix),
      quirk: 'own-hook-events',
      formats: ['gemini-extension'],
    };
  }
  if (!forOthers || CLAUDE_EVENTS.includes(event)) return;
  const guess = didYouMean(event, CLAUDE_EVENTS);
  if (guess || GEMINI_EVENTS.includes(event)) {
    yield {
      ...flag(
        'hook-event',
        line,
        `Claude-style hooks have no event named ${event}.`,
        `${guess}Use one such as PreToolUse.`,
      ),
      ...(!guess && { formats: formats.filter((format) => format !== 'gemini-extension') }),
    };
  }
}

function* lintHandler({ handler, matcher, path, formats }: Hook, flag: Flag): LintFindings {
  const { type, command, timeout } = handler;
  if (path.at(-2) !== 'hooks') {
    yield flag('hook-shape', path, 'It stands directly under its event.', 'Wrap it in a group: {"hooks": [ … ]}.');
  } else if (typeof type !== 'string') yield flag('hook-shape', path, 'It has no type.', 'Add "type": "command".');
  else if (type === 'command' && !asText(command)?.trim()) {
    yield flag('hook-shape', path, 'It has no command.', 'Add "command", as one string.');
  }
  if (handler.args === undefined && asText(command)?.includes('${user_config.')) {
    const message =
      'Its command holds a user_config placeholder, which Claude Code refuses to put into a shell command.';
    yield flag(
      'hook-shape',
      [...path, 'command'],
      message,
      'Read $CLAUDE_PLUGIN_OPTION_<KEY>, or pass it under "args".',
    );
  }
  if (matcher && matcher !== '*' && !isPattern(matcher)) {
    const message = `Its matcher, "${matcher}", is not a regular expression.`;
    yield flag('hook-matcher', [...path.slice(0, -2), 'matcher'], message, 'Write it like "Edit|Write" or "mcp__.*".');
  }
  if (handler.async === true && formats.some((format) => format !== 'gemini-extension')) {
    const message = 'It is async, so it can neither block nor add context, and some versions of Codex skip it.';
    yield flag('hook-async', [...path, 'async'], message, 'Remove "async", unless it only has side effects.');
  }
  if (timeout === undefined) return;
  const at = [...path, 'timeout'];
  const forGemini = formats.includes('gemini-extension');
  if (typeof timeout !== 'number' || timeout <= 0) {
    yield flag('hook-shape', at, 'Its timeout is not a number above 0.', 'Write a number, without quotes or a unit.');
  } else if (timeout < 1000 && forGemini) {
    yield {
      ...flag(
        'hook-timeout',
        at,
        `Its timeout is ${timeout}, which Gemini CLI reads as milliseconds.`,
        `Leave it out, or write ${timeout * 1000} for Gemini CLI.`,
      ),
      formats: ['gemini-extension'],
    };
  } else if (timeout >= 5000 && formats.includes('claude-plugin')) {
    yield {
      ...flag(
        'hook-timeout',
        at,
        `Its timeout is ${timeout}, which Claude Code reads as seconds.`,
        `Leave it out, or write ${timeout / 1000} for Claude Code.`,
      ),
      explains: false,
    };
  }
}

/** Faults on a path through the script that no run may take. */
function* lintSource({ event, formats, place, line = 1 }: Hook, source: string, flag: Flag): LintFindings {
  const isGeminis = formats.length === 1 && formats[0] === 'gemini-extension';
  if (!isGeminis && !place && /hookSpecificOutput\\?["']?\s*:\s*\{/.test(source) && !source.includes('hookEventName')) {
    const message = 'It prints hookSpecificOutput without hookEventName, and Claude Code and Codex ignore such output.';
    yield flag('hook-output', line, message, `Add "hookEventName": "${event}" inside it.`);
  }
  const holdsOn = /["']block\\?["']|\bexit[ (]+2\b|additionalContext/.test(source);
  // One that keeps a count of its own has another way out.
  if (/^(Subagent)?Stop$/.test(event) && holdsOn && !/stop_?hook_?active|iteration|attempts|retries/i.test(source)) {
    const message = 'It can send the agent back to work, and never looks whether it has done so already.';
    yield flag('hook-loop', line, message, 'Exit with 0 when `stop_hook_active` is true in its input.');
  }
}

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

function* lintScripts(tree: Tree, hook: Hook, command: string, flag: Flag): LintFindings {
  const at = [...hook.path, 'command'];
  // What follows the first operator may be a file that the command tests for or writes.
  const words = (command.split(/[|&;<>]/)[0]?.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) =>
    word.replace(/["']/g, ''),
  );
  if (['[', '[[', 'test', 'if', 'mkdir', 'touch', 'rm'].includes(words[0] ?? '')) return;
  for (const [position, word] of words.slice(0, 2).entries()) {
    const path = pathBelowRoot(word);
    if (!path) continue;
    const script = tree.get(path);
    if (!script)
      yield flag('hook-script', at, `It runs ${path}, which does not exist.`, 'Add the file, or correct the path.');
    if (position > 0 || script?.type !== 'file') continue;
    if (!((script.mode ?? 0) & 0o100)) {
      yield flag(
        'hook-script',
        at,
        `It runs ${path}, which is not executable.`,
        'Run chmod +x on it, and commit that.',
      );
    }
    if (/^#![^\n]*\r\n/.test(bytesOf(script.data, 0, 256).toString('latin1'))) {
      yield flag('hook-script', at, `It runs ${path}, whose #! line ends in CRLF.`, 'Save it with LF line ends.');
    }
  }
}
