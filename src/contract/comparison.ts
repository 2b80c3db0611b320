/** What `compare` and `run --baseline` find. docs/compare.md defines each kind. */
export type Direction = 'worse' | 'unknown' | 'better' | 'neutral';

export type ChangeKind =
  | 'broken'
  | 'less-proof'
  | 'gone'
  | 'not-tested'
  | 'fixed'
  | 'partly-fixed'
  | 'more-proof'
  | 'added'
  | 'now-tested'
  | 'changed'
  | 'schema'
  | 'prompt';

export interface Change {
  kind: ChangeKind;
  direction: Direction;
  /** The id of the new cell, or of the old one if that is gone. */
  cell: string;
  subject: string;
  framework: string | null;
  /** `cell` where it is about the whole. */
  part: string;
  /** The part's standing on each side, in words. Absent where only a detail changed. */
  before?: string;
  after?: string;
  /** The ids of the checks that decided it. */
  checks: string[];
  message: string;
  /** The author's reason, where crosslab.yaml expects what got worse. */
  expected?: string;
}

/** An agent whose version differs between two cells that were compared. */
export interface VersionChange {
  framework: string;
  before: string;
  after: string;
}

export interface CellComparison {
  changes: Change[];
  versions: VersionChange[];
  /** Parts, once in each cell, that fail as they did. */
  stillFailing: number;
  /** What was not compared, and why. */
  notes: string[];
}

export interface Comparison extends CellComparison {
  baseline: { name: string; version: string; startedAt: string };
  /** Whether what got worse as crosslab.yaml expects passes. It does in `run`, and not in `compare`. */
  acceptsExpected: boolean;
}
