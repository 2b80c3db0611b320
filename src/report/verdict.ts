import type { Report } from '../contract/report.ts';
import { duration, plural } from '../util/text.ts';
import { checksOf, type Mark, tallyText } from './outcome.ts';
import { filesSetAside, proofText, weakestProof } from './proof.ts';

/** The run in one word and one line. */
export function verdictOf({ exitCode, cells, durationMs }: Report): { outcome: Mark; word: string; detail: string } {
  const [outcome, word] = (
    [
      [weakestProof(cells), 'Passed'],
      ['fail', 'Failed'],
      ['error', 'Incomplete'],
    ] as const
  )[exitCode];
  const checks = `${tallyText(checksOf(cells))} (${plural(cells.length, 'cell')}, ${duration(durationMs)})`;
  const files = filesSetAside(cells);
  const proofs = [proofText(cells), files > 0 && `${plural(files, 'other file')} not tested`]
    .filter(Boolean)
    .join('; ');
  return { outcome, word, detail: proofs ? `${proofs}. Checks: ${checks}` : checks };
}

export function shardNote({ shard }: Report): string | undefined {
  return shard && `This is shard ${shard.index} of ${shard.total}. It says nothing of the other shards' cells.`;
}
