import type { Report } from '../contract/report.ts';
import { duration, plural } from '../util/text.ts';
import { tallyOfChanges } from './compare/wording.ts';
import { checksOf, type Mark, tallyText, worst } from './outcome.ts';
import { filesSetAside, proofText, weakestProof } from './proof.ts';

/** The run in one word and one line. */
export function verdictOf({ exitCode, cells, durationMs, comparison }: Report): {
  outcome: Mark;
  word: string;
  detail: string;
} {
  const [outcome, word] = (
    [
      [weakestProof(cells), comparison ? 'No worse' : 'Passed'],
      ['fail', comparison ? 'Worse' : 'Failed'],
      ['error', 'Incomplete'],
    ] as const
  )[exitCode];
  const reused = cells.filter((cell) => cell.reused).length;
  const size = [plural(cells.length, 'cell'), ...(reused > 0 ? [`${reused} reused`] : []), duration(durationMs)];
  const checks = `${tallyText(checksOf(cells))} (${size.join(', ')})`;
  const files = filesSetAside(cells);
  const proofs = [proofText(cells), files > 0 && `${plural(files, 'other file')} not tested`]
    .filter(Boolean)
    .join('; ');
  const detail = proofs ? `${proofs}. Checks: ${checks}` : checks;
  if (!comparison) return { outcome, word, detail };
  // No green tick for a run in which something is still broken.
  const isStillRed = exitCode === 0 && worst(checksOf(cells)) === 'fail';
  return { outcome: isStillRed ? 'expected' : outcome, word, detail: `${tallyOfChanges(comparison)}. Now: ${detail}` };
}

export function shardNote({ shard }: Report): string | undefined {
  return shard && `This is shard ${shard.index} of ${shard.total}. It says nothing of the other shards' cells.`;
}
