import type { ExpectedFailure } from '../../contract/case.ts';
import type { Progress } from '../../contract/events.ts';
import type { Backend } from '../../sandbox/backend.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { HomeSetup } from './homes.ts';
import type { Package } from './packages.ts';

export type Action = 'install' | 'remove';

export interface InstallerOutcome {
  /** As it would be typed. */
  command: string;
  /** Null if a signal ended it. */
  code: number | null;
  output: string;
}

/** Installs and removes one package in one home. */
export type InstallerSession = (action: Action) => Promise<InstallerOutcome>;

export interface Installer {
  name: string;
  packages: Package[];
  /** Whether it runs the agent's own program. */
  usesAgent: boolean;
  /** Our id for a framework to its own. */
  ids: Record<string, string>;
  /** Where it keeps its own records: `~/...`, or below the project. */
  state: string[];
  expectedFailures: (ExpectedFailure & { framework?: string | undefined })[];
  fingerprint: string;
  prepare(backend: Backend, progress: Progress, signal: AbortSignal): Promise<void>;
  /** Puts the installer into a sandbox. `env` is added to its variables. */
  open(sandbox: Sandbox, env?: Record<string, string>): Promise<(setting: HomeSetup) => InstallerSession>;
}
