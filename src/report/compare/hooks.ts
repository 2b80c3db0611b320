/** The hooks of one event are numbered by their place, so the same hook may have another id in another run. */
import type { Cell } from '../../contract/report.ts';

const eventOf = (part: string) => part.replace(/#\d+$/, '');

/** The old cell, with each hook under the id that it has now. Those that were edited are paired in their order. */
export function renumbered(old: Cell, now: Cell): Cell {
  if (!old.hooks || !now.hooks) return old;
  const ids = new Map<string, string>();
  const free = new Set(now.hooks);
  for (const isEdited of [false, true]) {
    for (const { part, digest } of old.hooks.filter((hook) => !ids.has(hook.part))) {
      const same = [...free].find((it) => eventOf(it.part) === eventOf(part) && (isEdited || it.digest === digest));
      if (!same) continue;
      ids.set(part, same.part);
      free.delete(same);
    }
  }
  const taken = new Set(ids.values());
  const idOf = (part: string) => ids.get(part) ?? (taken.has(part) ? `${part} (of the baseline)` : part);
  return { ...old, checks: old.checks.map((check) => ({ ...check, part: idOf(check.part) })) };
}
