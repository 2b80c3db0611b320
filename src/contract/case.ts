import type { Progress } from './events.ts';
import type { Cell, Check, PlannedCell } from './report.ts';

/** One cell to run. A suite turns its input into cases, and the runner knows nothing else of it. */
export interface Case extends PlannedCell {
  /** Arguments to `crosslab` that run this case alone. */
  rerun: string[];
  /** The limit when `--timeout` is not given. */
  timeoutMs?: number;
  /** Names what the cell's result depends on, so that shards of different inputs do not merge. */
  fingerprint?: string;
  expectedFailures?: ExpectedFailure[];
  /** Work that may need the network. Runs before any cell, outside the timeout; a throw ends the run. */
  prepare?(progress: Progress, signal: AbortSignal): Promise<void>;
  /** A throw becomes an `error` check, and the checks recorded before it are kept. */
  run(cell: CellContext): Promise<void>;
}

export interface CellContext {
  /** Fires at the timeout, when the run is cancelled, and when the cell ends. Open sandboxes with it. */
  readonly signal: AbortSignal;
  /** Facts about the cell, for the case to fill in as it learns them. */
  readonly facts: CellFacts;
  check(...checks: Check[]): void;
  /** Runs when the cell ends, however it ends; last in, first out. */
  defer(cleanup: () => unknown): void;
  /** Saves a file in the report folder and lists it on the cell. */
  attach(name: string, data: Uint8Array | string): Promise<void>;
}

export type CellFacts = Pick<
  Cell,
  | 'frameworkVersion'
  | 'sandbox'
  | 'agentMs'
  | 'notes'
  | 'evidence'
  | 'installedBy'
  | 'overrides'
  | 'promptChars'
  | 'hosts'
>;

/** An absent `check` or `part` matches any. */
export interface ExpectedFailure {
  check?: string | undefined;
  part?: string | undefined;
  reason: string;
}

export function covers({ check, part }: ExpectedFailure, actual: Check): boolean {
  return (check ?? actual.id) === actual.id && (part ?? actual.part) === actual.part;
}

/** What can be expected. An error with a cause is an outcome of the subject, such as a server that needs the network. */
export function failing({ status, cause }: Check): boolean {
  return status === 'fail' || (status === 'error' && cause !== undefined);
}
