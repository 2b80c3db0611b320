import type { Progress } from './events.ts';
import { matches } from './pattern.ts';
import type { Cell, Check, PlannedCell } from './report.ts';

/** One cell to run. A suite turns its input into cases, and the runner knows nothing else of it. */
export interface Case extends PlannedCell {
  /** Arguments to `crosslab` that run this case alone. */
  rerun: string[];
  /** The limit when `--timeout` is not given. */
  timeoutMs?: number;
  /** Names what the cell's result depends on, so that shards of different inputs do not merge. */
  fingerprint?: string;
  /** Once it is prepared, names everything that its result depends on, but crosslab. Without that it is never reused. */
  inputs?(): Promise<string | undefined>;
  expectedFailures?: ExpectedFailure[];
  /** The proof that each part must have, if the framework supports it. */
  require?: RequiredProof | undefined;
  /** Values that no report may show. `prepare` may add to them. */
  secrets?: string[];
  /** Work that may need the network. Runs before any cell, outside the timeout; a throw ends the run. */
  prepare?(progress: Progress, signal: AbortSignal): Promise<void>;
  /** A throw becomes an `error` check, and the checks recorded before it are kept. */
  run(cell: CellContext): Promise<void>;
}

export type RequiredProof = 'works' | 'loads';

export interface CellContext {
  /** Fires at the timeout, when the run is cancelled, and when the cell ends. Open sandboxes with it. */
  readonly signal: AbortSignal;
  /** Facts about the cell, for the case to fill in as it learns them. */
  readonly facts: CellFacts;
  check(...checks: Check[]): void;
  readonly trouble: MachineTrouble;
  /** Runs when the cell ends, however it ends; last in, first out. */
  defer(cleanup: () => unknown): void;
  /** Saves a file in the report folder and lists it on the cell. */
  attach(name: string, data: Uint8Array | string): Promise<void>;
}

/** On a machine in trouble a sound subject fails too, so what went wrong proves nothing. What held still does. */
export interface MachineTrouble {
  /** Says what happened, as a sentence. */
  note(what: string): void;
  /** The check as it will be reported: after any trouble, a failure or a warning is an error. */
  asReported(check: Check): Check;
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
  | 'tools'
  | 'hooks'
  | 'hosts'
>;

/** An absent `check` or `part` matches any, and `*` in either stands for anything. */
export interface ExpectedFailure {
  check?: string | undefined;
  part?: string | undefined;
  reason: string;
}

/** In `run`, a lint finding goes by its rule's name as well. */
export function covers({ check = '*', part = '*' }: ExpectedFailure, actual: Check): boolean {
  const names = actual.id === 'lint' ? [actual.id, actual.cause ?? actual.id] : [actual.id];
  return names.some((name) => matches(check, name)) && matches(part, actual.part);
}

/** Whether an entry's `check` singles out one of these. A lone `*` says no more than an absent `check`. */
export function namesAny(check: string | undefined, ids: string[]): boolean {
  return check !== undefined && /[^*]/.test(check) && ids.some((id) => matches(check, id));
}

/**
 * Whether a check went as an entry expects. An error with a cause is an outcome of the subject, such as a server that
 * needs the network. A lint finding only ever warns, so it counts for an entry that names it.
 */
export function fulfils(entry: ExpectedFailure, actual: Check): boolean {
  const { id, status, cause } = actual;
  const isOutcome = status === 'error' ? cause !== undefined : status === 'skip' && cause === 'needs-network';
  const isFinding = id === 'lint' && status === 'warn' && namesAny(entry.check, [id, cause ?? id]);
  return covers(entry, actual) && (status === 'fail' || isOutcome || isFinding);
}

/** Keeps the results of cases, for a later run to reuse. */
export interface Results {
  /** The cell as it last ended, if nothing that it depends on has changed. */
  find(testCase: Case): Promise<Cell | undefined>;
  /** `cell` must hold no secret. One that may not be reused drops the one before it. */
  keep(testCase: Case, cell: Cell): Promise<void>;
}
