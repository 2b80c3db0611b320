/** What a cell needs beyond the ladder where all of it runs in the agent's terminal UI. */
import { LabError } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import { UiError } from '../../lab/conversation/conversation.ts';
import { SCREEN, screenOf } from '../../lab/evidence/screen.ts';
import { verdicts } from '../../util/checks.ts';
import { climb } from './ladder.ts';

/** As `climb`. In the UI, each check says so, and each failure shows a screen. */
export const climbIn: typeof climb = async (lab, staged, cell, onInstalled) => {
  const { agent, framework } = lab.target;
  if (lab.mode === 'headless' || !agent) return climb(lab, staged, cell, onInstalled);
  if (!agent.driver.ui)
    throw new LabError(`The driver of ${framework.name} does not know its terminal UI.`, 'Use --mode headless for it.');
  const checks: Check[] = [];
  let screen: string | undefined;
  try {
    const seen = await climb(lab, staged, { ...cell, check: (...more) => void checks.push(...more) }, onInstalled);
    screen = seen?.main.transcript.screen;
    return seen;
  } catch (error) {
    if (!(error instanceof UiError)) throw error;
    checks.push(verdicts('completed', 'cell').error(error.message, { hint: error.hint ?? '' }));
    return undefined;
  } finally {
    const shown = screenOf({ screen: screen ?? lab.screen() });
    cell.check(...checks.map((check) => (check.id === 'installed' ? check : withScreen(check, shown))));
  }
};

function withScreen(check: Check, screen: Check['evidence']): Check {
  const lacksOne = ['fail', 'error'].includes(check.status) && !check.evidence.some(({ label }) => label === SCREEN);
  return { mode: 'interactive', ...check, evidence: [...check.evidence, ...(lacksOne ? screen : [])] };
}
