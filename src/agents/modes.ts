import type { Driver } from './driver.ts';

export type RunMode = 'headless' | 'interactive';

/** The driver that `run` goes by. Headless, it still takes from the UI the commands that only the UI expands. */
export function driverIn(mode: RunMode, driver: Driver): Driver {
  const { ui, commands, overrides, approvals } = driver;
  if (!ui) return driver;
  const inUi = { ...driver, ...ui.differs?.(driver) };
  if (mode === 'interactive') {
    // What a protocol leaves out, the UI has.
    const whole =
      ui.asking && 'omits' in approvals ? { protocol: approvals.protocol, argv: approvals.argv } : approvals;
    return { ...inUi, approvals: whole, overrides: [...overrides, ...(ui.overrides ?? [])] };
  }
  if (!('lacks' in commands) || 'lacks' in inUi.commands) return driver;
  return { ...driver, commands: { ...inUi.commands, onlyInUi: commands.lacks } };
}
