// How each client spells a hook.
import type { Driver } from '../../agents/driver.ts';
import { unique } from '../../util/lists.ts';

/** An item for the list at `key` in a config, or the names that a script may have in its folder. */
export type WrittenHook = { key: string[]; item: unknown } | { scriptNames: string[] };

const hooksOf = (driver: Driver | undefined) => (driver && !('lacks' in driver.hooks) ? driver.hooks : undefined);

/** The client's name for an event, given the usual one. */
export function eventName(driver: Driver | undefined, usual: string): string {
  return hooksOf(driver)?.events?.[usual] ?? usual;
}

/** The events that the agent has been seen to fire, by its own names. */
export function firedEvents(driver: Driver | undefined): string[] {
  const fired = Object.values(driver?.hookBehaviour?.fires ?? {}).flat();
  return unique(fired.map((it) => eventName(driver, it.replace(/:.*/, ''))));
}

/** Undefined where the client cannot have such a hook. */
export function writtenHook(
  driver: Driver | undefined,
  event: string,
  command: string,
  matcher?: string,
): WrittenHook | undefined {
  const form = hooksOf(driver)?.form?.({ event, matcher, command, timeout: undefined });
  if (!form) return { key: ['hooks', event], item: { matcher, hooks: [{ type: 'command', command }] } };
  if ('lacks' in form) return undefined;
  return 'entry' in form ? { key: ['hooks'], item: form.entry } : form;
}
