import type { Check, Evidence } from '../../../contract/report.ts';
import { MODERN_VERSION } from '../../../mcp/session.ts';
import { describeFailure, type Failure, isWithheld, type McpReply } from '../../../mcp/wire.ts';
import { type CheckDetails, evidence, verdicts, worstOf } from '../../../util/checks.ts';
import type { Answers, ProbeStep } from '../interview.ts';
import type { Visit } from '../visit.ts';

const TOKEN_HINT =
  'Give a token that allows this, with --header "Authorization: Bearer TOKEN". The probe does not log in with OAuth.';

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

/** Every well-formed request of a visit, but for the lists. */
export function stepsOf({ opening, answers }: Spoken): ProbeStep[] {
  const { calls, reads, prompts, utilities, ping, unknownVersion, unknownTool, unknownMethod } = answers;
  const single = [ping, unknownVersion, unknownTool, unknownMethod].filter((step) => step !== undefined);
  return [opening, ...calls, ...reads, ...prompts, ...utilities, ...single];
}

export function askedFor({ label }: ProbeStep, failure: Failure): string {
  return `Asked for ${label}, the server ${describeFailure(failure)}.`;
}

/** An error if the server wants credentials or put the request off. `asked` opens the sentence. */
export function withheld(asked: string, reply: McpReply | undefined, exchange?: string): ProbeFinding | undefined {
  if (!reply || !isWithheld(reply)) return undefined;
  const hint = reply.type === 'unauthorized' ? TOKEN_HINT : undefined;
  return cannotTest(`${asked}, the server ${describeFailure(reply)}.`, { cause: reply.type, hint, exchange });
}

/** What comes before any judging of the answer: the server withheld it, or died or stopped answering over this step. */
export function interrupted(step: ProbeStep): ProbeFinding | undefined {
  const { label, reply, after, exchange } = step;
  if (isWithheld(reply)) return withheld(`Asked for ${label}`, reply, exchange);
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
