import type { Check, Evidence } from '../../../contract/report.ts';
import { MODERN_VERSION } from '../../../mcp/session.ts';
import { describeFailure, type Failure } from '../../../mcp/wire.ts';
import { type CheckDetails, evidence, verdicts, worstOf } from '../../../util/checks.ts';
import type { Answers, ProbeStep } from '../interview.ts';
import type { Visit } from '../visit.ts';

/** A visit in an era that the server speaks. */
export type Spoken = Visit & { answers: Answers };

/** What one visit says on one check. `exchange` defaults to the handshake. */
export interface ProbeFinding extends Omit<CheckDetails, 'location'> {
  status: Check['status'];
  message: string;
  exchange?: string;
}

/** Undefined where the check does not apply to the visit. */
export type ProbeJudge = (visit: Spoken) => ProbeFinding | undefined;

const finding =
  (status: Check['status']) =>
  (message: string, details: Partial<ProbeFinding> = {}): ProbeFinding => ({ status, message, ...details });
export const [pass, warn, fail, skip] = [finding('pass'), finding('warn'), finding('fail'), finding('skip')];
export const cannotTest = finding('error');

export const notReached: ProbeFinding = skip('Not reached.', { cause: 'not-reached' });

export function isSound({ status }: Pick<ProbeFinding, 'status'>): boolean {
  return status === 'pass' || status === 'skip';
}

export function askedFor({ label }: ProbeStep, failure: Failure): string {
  return `Asked for ${label}, the server ${describeFailure(failure)}.`;
}

/** A failure if the server died or stopped answering over this step. */
export function fatal(step: ProbeStep): ProbeFinding | undefined {
  const { label, reply, after, exchange } = step;
  if (reply.type === 'exit' || reply.type === 'unreachable') return fail(askedFor(step, reply), { exchange });
  if (!after) return undefined;
  const fate = after.type === 'timeout' ? 'stopped answering' : describeFailure(after);
  return fail(`After ${label}, the server ${fate}.`, { exchange });
}

function evidenceOf(visit: Visit, exchange = visit.opening.exchange): Evidence[] {
  return [...evidence('stderr', "The server's stderr", visit.stderr), ...evidence('exchange', 'Exchange', exchange)];
}

export function toCheck(id: string, part: string, found: ProbeFinding, visit: Visit | undefined): Check {
  const { status, message, exchange, evidence: own = [], ...details } = found;
  const shown = isSound(found) || !visit ? [] : evidenceOf(visit, exchange);
  return verdicts(id, part)[status](message, { ...details, evidence: [...own, ...shown] });
}

/** One check for all eras: the worst finding, which names its era if the other one fared better. */
export function acrossEras(id: string, part: string, visits: Spoken[], judge: ProbeJudge): Check[] {
  const findings = visits.flatMap((visit) => {
    const found = judge(visit);
    return found ? [{ found, visit, status: found.status }] : [];
  });
  const worst = worstOf(findings);
  if (!worst) return [];
  const { found, visit } = worst;
  const differs = !isSound(found) && findings.some(({ status }) => status === 'pass');
  const era = visit.era === 'modern' ? `Only under ${MODERN_VERSION}.` : 'Only after initialize.';
  return [toCheck(id, part, differs ? { ...found, message: `${found.message} ${era}` } : found, visit)];
}
