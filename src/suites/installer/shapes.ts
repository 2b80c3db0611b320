// Why a client would not take an item that lies in the right place.
import { posix } from 'node:path';
import { usualEvent } from '../../lab/evidence/hook-output.ts';
import { asRecord } from '../../util/json.ts';
import type { Found } from './contents.ts';
import { type HomeSetup, shown, tidied } from './homes.ts';
import { eventName, firedEvents, writtenHook } from './hook-forms.ts';
import { launchOf } from './launch.ts';
import { HOOK_EVENT, SKILL_REFERENCE } from './packages.ts';
import { type HookItem, parseMap } from './read-config.ts';
import type { HomeTree } from './tree.ts';

/** `what` is the rest of a sentence about a step. */
interface ShapeFault {
  what: string;
  warning?: boolean;
}

const INTERPRETER = /^(node|bun|(ba|z)?sh|python3?|ruby)$/;
const RUNNER = /^(uv run|deno run|bun run|npx tsx) +(?!-)/;
/** Text in single quotes, which the shell leaves as it is, or a variable that is known. */
const VARIABLE = /'[^']*'|\$(HOME|\w+_PROJECT_DIR)\b|\$\{(HOME|\w+_PROJECT_DIR)\}/g;
const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>])+/g;

export function shapeFault(item: Found, tree: HomeTree, setting: HomeSetup): ShapeFault | undefined {
  const { kind, name, value, hook, path = '' } = item;
  const { mcp } = setting.framework;
  const { isOwn } = setting.package;
  if (hook)
    return (
      formFault(hook, setting) ?? programFault(item, tree, setting) ?? eventFault(hook, setting) ?? timeoutFault(hook)
    );
  if (kind === 'mcp' && mcp) {
    const isRemote = isOwn && Object.keys(asRecord(value)).some((key) => /ur[li]$/i.test(key));
    const launch = isRemote || launchOf(name, value, mcp);
    return typeof launch === 'string' ? { what: `wrote an entry that ${launch}` } : undefined;
  }
  if (kind === 'skill' && !isOwn && !tree.text(`${path}/${SKILL_REFERENCE}`))
    return { what: `left out ${SKILL_REFERENCE}` };
  if (kind === 'subagent' && path.endsWith('.md') && !/^description *:/m.test(`${value}`))
    return { what: `wrote ${shown(setting, path)} with no description, for which most agents drop it`, warning: true };
  if (kind === 'plugin' && value === false) return { what: `wrote the plugin "${name}" as switched off` };
  if (path.endsWith('.toml') && !parseMap(`${value}`, 'toml'))
    return { what: `wrote ${shown(setting, path)}, which is not TOML` };
  return undefined;
}

function formFault({ form, handler }: HookItem, { framework, driver }: HomeSetup): ShapeFault | undefined {
  const written = writtenHook(driver, eventName(driver, HOOK_EVENT), 'COMMAND');
  if (form === 'script' || !written || !('key' in written)) return undefined;
  const { flat = false } = framework.hooks ?? {};
  const isListed = written.key.length === 1;
  const hasForm = isListed ? form === 'listed' : form === 'grouped' || (form === 'flat' && flat);
  const { type = isListed || flat ? 'command' : undefined, command = flat ? handler.bash : undefined } = handler;
  if (hasForm && (type === 'command' ? typeof command === 'string' : typeof type === 'string')) return undefined;
  return { what: `wrote a hook in a shape that the client does not take; it takes ${JSON.stringify(written.item)}` };
}

function timeoutFault({ handler: { timeout = 0 } }: HookItem): ShapeFault | undefined {
  if (typeof timeout === 'number') return undefined;
  return { what: 'wrote a hook whose timeout is no number, for which an agent may drop it', warning: true };
}

function eventFault({ event, form }: HookItem, { framework, driver }: HomeSetup): ShapeFault | undefined {
  const own = eventName(driver, event);
  if (own !== event) return { what: `wrote a hook on ${event}, which the client calls ${own}` };
  const known = [...firedEvents(driver), ...(driver?.hookBehaviour?.otherEvents ?? [])];
  // Handlers that stand by themselves come with events in camel case.
  const spelt = framework.hooks?.flat ? usualEvent(event.replace(/^./, (it) => it.toUpperCase())) : event;
  // A file beside the scripts may be their helper.
  if (!driver || known.includes(spelt) || form === 'script') return undefined;
  return { what: `wrote a hook on ${event}, which is not on record as an event of this client`, warning: true };
}

/** Only a program in the home, the project or the package is looked for, and only by a path that is plain to see. */
function programFault({ name, hook }: Found, tree: HomeTree, setting: HomeSetup): ShapeFault | undefined {
  if (hook?.form === 'script' || hook?.handler.args) return undefined;
  const root = /\$\{?(\w+_PLUGIN_ROOT)\b(?!:?-)/.exec(name)?.[1];
  if (root && !name.includes(`${root}=`))
    return { what: `wrote a hook that uses ${root}, which is set only for a plugin's hooks` };
  const project = setting.scope === 'project' ? setting.project : undefined;
  // The shell fills in variables before it splits words.
  const line = name.replace(VARIABLE, (all, bare, braced) =>
    (bare ?? braced) === undefined ? all : (bare ?? braced) === 'HOME' ? setting.home : (project ?? all),
  );
  const [first = '', second = ''] = (line.replace(RUNNER, 'node ').match(WORD) ?? []).map((word) =>
    word.replace(/^~(?=\/)/, setting.home).replace(/\\(.)|["']/g, '$1'),
  );
  const isInterpreted = INTERPRETER.test(posix.basename(first));
  const program = isInterpreted ? second : first;
  const path = project && /^\.\w+\//.test(program) ? `${project}/${program}` : program;
  if (!path.startsWith(`${setting.root}/`) || /[$*`]/.test(path)) return undefined;
  const entry = tree.entries.get(tree.real(posix.normalize(path)));
  const runs = `wrote a hook that runs ${shown(setting, path)}`;
  // Node finds a script by its folder, or without its ending.
  if (!entry && !(isInterpreted && tree.text(`${path}.js`))) {
    const isCut = [setting.home, setting.project, setting.source].some((dir) => dir.startsWith(`${path} `));
    return {
      what: isCut
        ? `wrote the hook ${JSON.stringify(tidied(name, setting))}, whose path has a space and needs quotes`
        : `${runs}, which is no file`,
    };
  }
  const mayRun = isInterpreted || (entry?.type === 'file' && (entry.mode ?? 0) & 0o100);
  return mayRun ? undefined : { what: `${runs}, which is not executable` };
}
