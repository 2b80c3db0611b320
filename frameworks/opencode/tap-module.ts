/** OpenCode's hooks are functions that change their arguments or throw. This words what they did as command hooks do. */
import { pathToFileURL } from 'node:url';

const RECORDER = `
const counts = {};
const copy = (value) => { try { return JSON.parse(JSON.stringify(value ?? {})); } catch { return {}; } };
const texts = (value, key) =>
  typeof value === 'string' ? (['text', 'system', 'context', 'prompt'].includes(key) ? [value] : [])
  : Object.entries(value ?? {}).flatMap(([name, inner]) => texts(inner, Array.isArray(value) ? key : name));

function asked(event, before, after) {
  const changed = (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  if (event === 'tool.execute.before') return changed('args') && { updatedInput: after.args };
  if (event === 'tool.execute.after') return changed('output') && { updatedToolOutput: after.output };
  const known = new Set(texts(before).flatMap((text) => text.split('\\n')));
  const added = texts(after).flatMap((text) => text.split('\\n')).filter((line) => !known.has(line));
  return added.length > 0 && event !== 'experimental.text.complete' && { additionalContext: added.join('\\n') };
}

const watched = (event, hook, hooks) => async (input, output) => {
  const before = copy(output);
  const record = (code, stdout, stderr) => {
    // The hook for events is called hundreds of times.
    counts[event + code] = (counts[event + code] ?? 0) + 1;
    if (counts[event + code] > 20 && !event.startsWith('tool.execute')) return;
    const dir = fs.mkdtempSync(logs[event] + '/');
    const seen = input?.tool ? { tool_name: input.tool, tool_input: before.args ?? input.args } : event === 'config' ? {} : copy(input);
    for (const [name, text] of Object.entries({ input: JSON.stringify(seen), stdout, stderr, code: String(code) }))
      fs.writeFileSync(dir + '/' + name, text);
    fs.appendFileSync(journal, dir + '\\n');
  };
  if (fs.existsSync(logs[event] + '/off')) return;
  try {
    await hook.call(hooks, input, output);
  } catch (error) {
    // Throwing is how a plugin refuses. Only the engine's own errors are crashes.
    const crashed = [TypeError, ReferenceError, SyntaxError, RangeError].some((kind) => error instanceof kind) || error?.syscall;
    record(crashed || event !== 'tool.execute.before' ? 1 : 2, '', String(crashed ? error.stack : (error?.message ?? error)));
    throw error;
  }
  const wanted = asked(event, before, copy(output));
  record(0, wanted ? JSON.stringify(wanted) : '', '');
};

const tapped = new Map();
function tap(plugin) {
  if (typeof plugin?.server === 'function') return { ...plugin, server: tap(plugin.server) };
  if (typeof plugin !== 'function') return plugin;
  if (!tapped.has(plugin)) tapped.set(plugin, async (...args) => {
    const hooks = await plugin(...args);
    const own = Object.keys(logs).filter((event) => typeof hooks?.[event] === 'function');
    return hooks && { ...hooks, ...Object.fromEntries(own.map((event) => [event, watched(event, hooks[event], hooks)])) };
  });
  return tapped.get(plugin);
}
`;

/** The module has every export of the script, since OpenCode refuses a plugin for what else it exports. */
export function tapModule(
  { path, source }: { path: string; source: string },
  logs: Record<string, string>,
  journal: string,
): string {
  const declared = [
    ...source.matchAll(/^\s*export\s+(?:(default)\b|(?:const|let|var|(?:async\s+)?function)\s+([\w$]+))/gm),
  ];
  const listed = [...source.matchAll(/^\s*export\s*\{([^}]*)\}/gm)].flatMap(([, names = '']) =>
    names.split(',').flatMap((entry) => (/^\s*type\s/.test(entry) ? [] : (/([\w$]+)\s*$/.exec(entry)?.[1] ?? []))),
  );
  const isCommonJs = /\bmodule\.exports\s*=/.test(source);
  const names = new Set([
    ...declared.map((found) => found[1] ?? found[2]),
    ...listed,
    ...(isCommonJs ? ['default'] : []),
  ]);
  const url = JSON.stringify(pathToFileURL(path).href);
  return [
    `import fs from 'node:fs';\nimport * as script from ${url};\nexport * from ${url};`,
    `const logs = ${JSON.stringify(logs)}, journal = ${JSON.stringify(journal)};`,
    RECORDER,
    ...[...names].map((name, at) => `const export${at} = tap(script.${name});\nexport { export${at} as ${name} };`),
  ].join('\n');
}
