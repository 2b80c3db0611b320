/** A cell as a comparison sees it: a row for each part. */
import type { Cell, Check, Proof } from '../../contract/report.ts';
import { ABOUT_SETTINGS, proofsOf, serverOf } from '../../runner/proof.ts';
import { groupBy } from '../../util/lists.ts';
import { isAboutFiles, proofsIn, showsProof } from '../proof.ts';
import { STANDINGS, standingInRun, standingOfChecks } from '../standing.ts';

const LEVELS: Record<Proof, number> = { works: 3, loads: 2, 'files-only': 1, untested: 0, unsupported: 0, broken: 0 };

export interface ComparedRow {
  part: string;
  /** Without those about the author's settings, which are in `unmet`. */
  checks: Check[];
  failures: Check[];
  unmet: Check[];
  /** How much held, whatever failed besides. Above 0, there is something to lose. */
  level: number;
  /** In `run`: whether an agent was seen to use it. */
  works: boolean;
  /** False for a row of `run` that is no part, such as a runtime's. Those come and go with the parts. */
  isPart: boolean;
  /** Why it has no more proof. */
  reason: string | undefined;
  word: string;
}

export interface ComparedCell {
  rows: Map<string, ComparedRow>;
  /** Whether checks are the only proof, as in every command but `run`. */
  byChecks: boolean;
  /** Whether an error may have kept this part's checks from running. */
  isDoubtful(part: string): boolean;
  /** The author's reason for a failure of this part, or of what it depends on. */
  excuseFor(part: string): string | undefined;
}

export const holds = ({ status, cause }: Check): boolean =>
  (status === 'pass' || status === 'warn') && cause !== 'unproven';

/** Lint findings and files that were set aside are about the repository, and say nothing of any agent. */
export function comparedChecks(cell: Cell): Check[] {
  return cell.checks.filter((check) => !isAboutFiles(cell, check));
}

export function comparedCell(cell: Cell): ComparedCell {
  const all = comparedChecks(cell);
  const byChecks = !showsProof(cell);
  const proofs = proofsIn({ ...cell, checks: all });
  const unfailed = byChecks ? [] : proofsOf({ ...cell, checks: all.filter(({ status }) => status !== 'fail') });
  const held = new Map(unfailed.map(({ part, proof }) => [part, proof]));
  const rows = groupBy(all, ({ part }) => part).map((own): ComparedRow => {
    const [{ part }] = own;
    const checks = own.filter(({ id }) => !ABOUT_SETTINGS.includes(id));
    const { proof, reason } = proofs.get(part) ?? {};
    return {
      part,
      checks,
      failures: checks.filter(({ status }) => status === 'fail'),
      unmet: own.filter(({ id, status }) => ABOUT_SETTINGS.includes(id) && status === 'fail'),
      level: byChecks ? Number(checks.some(({ status }) => status === 'pass')) : LEVELS[held.get(part) ?? 'untested'],
      works: proof === 'works',
      isPart: checks.length > 0 && (byChecks || proof !== undefined),
      reason,
      word: STANDINGS[byChecks ? standingOfChecks(checks) : standingInRun(checks, proof)].word,
    };
  });
  const erring = new Set(all.flatMap(({ part, status }) => (status === 'error' ? part : [])));
  const excuses = new Map(
    all.flatMap(({ part, status, expected }) => (expected && status !== 'warn' ? [[part, expected]] : [])),
  );
  const withSupports = (part: string) => [part, ...serverOf(part), 'installer', 'cell'];
  return {
    rows: new Map(rows.map((row) => [row.part, row])),
    byChecks,
    isDoubtful: (part) => withSupports(part).some((it) => erring.has(it)),
    excuseFor: (part) =>
      withSupports(part)
        .map((it) => excuses.get(it))
        .find(Boolean),
  };
}
