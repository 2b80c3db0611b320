import type { Evidence } from '../../contract/report.ts';
import { evidence } from '../../util/checks.ts';

export const SCREEN = "The agent's screen";

/** What a terminal UI showed, without the rules and gaps that only fill the window. */
export function screenOf({ screen = '' }: { screen?: string | undefined }): Evidence[] {
  const tidy = screen.replace(/([\u2500-\u259f ])\1{7,}/g, '$1'.repeat(8)).replace(/\n{3,}/g, '\n\n');
  return evidence('text', SCREEN, tidy.replace(/^\n+/, ''), 9000).map((it) => ({ ...it, wrapped: true }));
}
