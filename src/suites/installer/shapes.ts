// Why a client would not take an item that lies in the right place.
import { posix } from 'node:path';
import { usualEvent } from '../../lab/evidence/hook-output.ts';
import { asRecord } from '../../util/json.ts';
import type { Found } from './contents.ts';
import { type HomeSetup, shown } from './homes.ts';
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
const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>])+/g;

export function shapeFault(item: Found, tree: HomeTree, setting: HomeSetup): ShapeFault | undefined {
  const { kind, name, value, hook, path = '' } = item;
  const { mcp } = setting.framework;
  const { isOwn } = setting.package;
  if (hook) return formFault(hook, setting) ?? programFault(item, tree, setting) ?? eventFault(hook, setting);
  if (kind === 'mcp' && mcp) {
    const isRemote = isOwn && Object.keys(asRecord(value)).some((key) => /ur[li]$/i.test(key));
    const launch = isRemote || launchOf(name, value, mcp);
    return typeof launch === 'string' ? { what: `wrote an entry that ${launch}` } : undefined;
  }
  if (kind === 'skill' && !isOwn && !tree.text(`${path}/${SKILL_REFERENCE}`))
    return { what: `left out ${SKILL_REFERENCE}` };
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
  const [first = '', second = ''] = (name.match(WORD) ?? []).map((word) =>
    word.replace(/^~(?=\/)/, setting.home).replace(/\\(.)|["']/g, '$1'),
  );
  const isInterpreted = INTERPRETER.test(posix.basename(first));
  const path = (isInterpreted ? second : first).replace(/^\$(HOME|\{HOME\})(?=\/)/, setting.home);
  if (!path.startsWith(`${setting.root}/`) || /[$*`]/.test(path)) return undefined;
  const entry = tree.entries.get(tree.real(posix.normalize(path)));
  const runs = `wrote a hook that runs ${shown(setting, path)}`;
  // Node finds a script by its folder, or without its ending.
  if (!entry && !(isInterpreted && tree.text(`${path}.js`)))
    return {
      what: `${runs}, which is no file${name.includes(`${path} `) ? '; a path with a space needs quotes' : ''}`,
    };
  const mayRun = isInterpreted || (entry?.type === 'file' && (entry.mode ?? 0) & 0o100);
  return mayRun ? undefined : { what: `${runs}, which is not executable` };
}
