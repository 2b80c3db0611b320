import type { MachineTrouble } from '../contract/case.ts';

export const SUSPENDED = 'crosslab was suspended while this cell ran, and its time limits ran on.';

export function machineTrouble(): MachineTrouble {
  let trouble: string | undefined;
  return {
    note(what) {
      trouble ??= what;
    },
    asReported(check) {
      if (!trouble || check.id === 'lint' || check.status === 'pass' || check.status === 'skip') return check;
      // Without a cause, no expected failure can cover it.
      const { cause: _, ...rest } = check;
      const hint = 'Run it again. If memory is short, lower --jobs.';
      return { ...rest, status: 'error', message: `${trouble} That may be why: ${check.message}`, hint };
    },
  };
}
