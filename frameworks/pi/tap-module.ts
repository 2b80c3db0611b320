/** Pi's hooks are functions that return what they want, or change their event. This words that as command hooks do. */
import { pathToFileURL } from 'node:url';

const RECORDER = `
const counts = {};
const copy = (value) => { try { return JSON.parse(JSON.stringify(value ?? {})); } catch { return {}; } };
const textOf = (content) =>
  typeof content === 'string' ? content : Array.isArray(content) ? content.map((block) => block?.text ?? '').join('\\n') : '';
const promptOf = ({ systemPrompt, message }) => [systemPrompt, message?.content].map(textOf).join('\\n');

function asked(name, before, after, result) {
  if (name === 'tool_call') {
    if (result.block) return { decision: 'block', reason: result.reason };
    return JSON.stringify(before.input) !== JSON.stringify(after.input) && { updatedInput: after.input };
  }
  // The model gets what a script prints, and not the results of the script's own calls.
  if (name === 'tool_result') return result.content && !before.parentToolCallId && { updatedToolOutput: textOf(result.content) };
  if (name !== 'before_agent_start') return undefined;
  const known = new Set(promptOf(before).split('\\n'));
  const added = promptOf(result).split('\\n').filter((line) => line && !known.has(line));
  return added.length > 0 && { additionalContext: added.join('\\n') };
}

const watched = (name, hook) => (event, ...rest) => {
  const before = copy(event);
  const record = (code, stdout, stderr) => {
    // Some events come with each word of a reply.
    counts[name + code] = (counts[name + code] ?? 0) + 1;
    if (counts[name + code] > 20 && !['tool_call', 'tool_result'].includes(name)) return;
    const dir = fs.mkdtempSync(logs[name] + '/');
    const seen = before.toolName ? { tool_name: before.toolName, tool_input: before.input } : { type: name };
    for (const [file, text] of Object.entries({ input: JSON.stringify(seen), stdout, stderr, code: String(code) }))
      fs.writeFileSync(dir + '/' + file, text);
    fs.appendFileSync(journal, dir + '\\n');
  };
  const returned = (result) => {
    const wanted = asked(name, before, copy(event), copy(result));
    record(0, wanted ? JSON.stringify(wanted) : '', '');
    return result;
  };
  const threw = (error) => {
    // Any error blocks a call, so some guards throw. Only the engine's own errors are crashes.
    const crashed = [TypeError, ReferenceError, SyntaxError, RangeError].some((kind) => error instanceof kind) || error?.syscall;
    record(crashed || name !== 'tool_call' ? 1 : 2, '', String(crashed ? error.stack : (error?.message ?? error)));
    throw error;
  };
  if (fs.existsSync(logs[name] + '/off')) return undefined;
  return (async () => hook(event, ...rest))().then(returned, threw);
};

const on = (pi) => (name, hook, ...rest) => pi.on(name, Object.hasOwn(logs, name) ? watched(name, hook) : hook, ...rest);
const start = script.default ?? script;
export default typeof start === 'function'
  ? (pi, ...rest) => start(Object.create(pi, { on: { value: on(pi), enumerable: true, writable: true } }), ...rest)
  : start;
`;

export function tapModule({ path }: { path: string }, logs: Record<string, string>, journal: string): string {
  const url = JSON.stringify(pathToFileURL(path).href);
  return [
    `import fs from 'node:fs';\nimport * as script from ${url};\nexport * from ${url};`,
    `const logs = ${JSON.stringify(logs)}, journal = ${JSON.stringify(journal)};`,
    RECORDER,
  ].join('\n');
}
