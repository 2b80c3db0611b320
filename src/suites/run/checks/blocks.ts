/** The verdict on what became of the blocks of a result, a prompt or a resource. */

import type { Check } from '../../../contract/report.ts';
import type { BlockFate } from '../../../lab/evidence/blocks.ts';
import type { CheckDetails, Verdicts } from '../../../util/checks.ts';

const HINTS: Partial<Record<BlockFate['kind'] | BlockFate['fate'], string>> = {
  cut: 'Return less at a time: agents cut a long result, or move it to a file.',
  text: 'Agents pass on the text or the structured content, so put all that matters in both.',
};

export function fatesText(fates: BlockFate[]): string {
  const text = fates.map(({ told }) => told).join('; ');
  return text && `${text[0]?.toUpperCase()}${text.slice(1)}.`;
}

/** Undefined if all was kept. `unshown` are the media that the lab's model cannot be given in this agent. */
export function lossCheck(
  on: Verdicts,
  fates: BlockFate[],
  details: CheckDetails,
  unshown: string[] = [],
): Check | undefined {
  const judged = fates.filter(({ kind, fate }) => fate !== 'dropped' || !unshown.includes(kind));
  const [lost] = judged.filter(({ fate }) => fate !== 'kept');
  if (!lost) {
    const [unseen] = fates.filter((it) => !judged.includes(it));
    return (
      unseen &&
      on.skip(
        `The lab's model cannot be shown ${unseen.kind === 'image' ? 'an image' : 'audio'} in this agent.`,
        details,
      )
    );
  }
  const isTotal = fates.every((it) => it.fate === 'dropped' && judged.includes(it));
  const isLong = lost.kind !== 'image' && lost.kind !== 'audio' && ['cut', 'moved'].includes(lost.fate);
  const hint =
    HINTS[isLong ? 'cut' : lost.kind === 'structuredContent' ? 'text' : lost.kind] ??
    'Say in a text block, too, what the model must know.';
  const opening = isTotal
    ? "The server's answer did not reach the model."
    : "The model did not get the server's answer as it was sent.";
  return on[isTotal ? 'fail' : 'warn'](`${opening} ${fatesText(judged)}`, {
    ...details,
    hint,
    cause: isTotal ? 'agent' : lost.fate,
  });
}
