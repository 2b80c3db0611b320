/** What a cell's checks prove of each part. It reads nothing else, so the logs of every release get the same. */
import type { RequiredProof } from '../contract/case.ts';
import type { Cell, Check, PartProof } from '../contract/report.ts';
import { verdicts } from '../util/checks.ts';
import { groupBy } from '../util/lists.ts';

/** Checks are also made on things that no agent takes: the cell, a file, a runtime, a test. */
const PART =
  /^(skill|server|tool|prompt|resource|hook|shell|read|write|edit|command|subagent|instructions|component|plugin|capability):/;
/** These tell of the author's settings, not of the part. */
export const ABOUT_SETTINGS: string[] = ['expected-failure', 'required'];
/** The first release gave these skips no cause. */
const WORDED_AS_UNSUPPORTED =
  / has no (place for|\w+ transport|subagent files)| (fires|runs|loads) no |^`codex exec`|^It belongs to the subject's /;

type Judged = Pick<Cell, 'checks' | 'frameworkVersion'>;

const held = ({ status }: Check) => status === 'pass' || status === 'warn';

export function proofsOf({ checks, frameworkVersion }: Judged): PartProof[] {
  const isUntestedFile = ({ part, id }: Check) => part.startsWith('file:') && id === 'installed';
  const ofParts = checks.filter((it) => (PART.test(it.part) && !ABOUT_SETTINGS.includes(it.id)) || isUntestedFile(it));
  const stopped = checks.find(({ part, status }) => part === 'cell' && status === 'error');
  const agentRan = frameworkVersion !== null;
  const proofs = groupBy(ofParts, ({ part }) => part).map((own) => ({
    part: own[0].part,
    ...proofOf(own, agentRan, stopped),
  }));
  // A server is exercised through its tools, prompts and resources.
  const working = new Set(proofs.flatMap(({ part, proof }) => (proof === 'works' ? serverOf(part) : [])));
  return proofs.map((it) =>
    ['loads', 'untested'].includes(it.proof) && working.has(it.part) ? { part: it.part, proof: 'works' } : it,
  );
}

export function serverOf(part: string): string[] {
  // Server and tool names may hold a slash too, so every split is tried.
  const slashes = /^(tool|prompt|resource):/.test(part) ? [...part.matchAll(/\//g)] : [];
  return slashes.map(({ index }) => `server:${part.slice(part.indexOf(':') + 1, index)}`);
}

function proofOf(own: Check[], agentRan: boolean, stopped: Check | undefined): Omit<PartProof, 'part'> {
  if (own.some(({ status }) => status === 'fail')) return { proof: 'broken' };
  const passed = (id: string) => own.some((check) => check.id === id && held(check));
  const obstacle =
    own.find(({ status }) => status === 'error') ??
    own.findLast(({ id, status, cause }) => status === 'skip' && id === 'used' && cause !== 'not-reached') ??
    own.find(({ id, status }) => status === 'skip' && ['installed', 'advertised', 'used', 'lint'].includes(id));
  if (agentRan) {
    const unproven = own.find(({ id, cause }) => id === 'used' && cause === 'unproven');
    if (unproven) return { proof: 'loads', reason: unproven.message };
    // All that instructions have to do is to arrive.
    if (passed(own[0]?.part.startsWith('instructions:') ? 'advertised' : 'used')) return { proof: 'works' };
    if (passed('advertised') || passed('input'))
      return { proof: 'loads', reason: obstacle?.message ?? 'None of its tools was called.' };
  }
  if (
    obstacle?.cause === 'unsupported' ||
    (obstacle?.id === 'installed' && WORDED_AS_UNSUPPORTED.test(obstacle.message))
  )
    return { proof: 'unsupported', reason: obstacle.message };
  const looked = own.some((check) => held(check) && !(check.id === 'lint' && check.status === 'warn'));
  if (!agentRan && looked && !stopped) return { proof: 'files-only' };
  return { proof: 'untested', reason: (obstacle ?? stopped)?.message ?? 'No check reached it.' };
}

const SHORTFALLS: Partial<Record<PartProof['proof'], string>> = {
  loads: 'It only loads.',
  'files-only': 'Only its files were checked: no agent ran.',
  untested: 'It is untested.',
};

/** A failure for each part with too little proof, unless a failure or an error already tells of it. */
export function requiredChecks(cell: Judged, wanted: RequiredProof): Check[] {
  const isOfLostServer = (part: string, cause?: string) => cause === 'not-reached' && part.startsWith('tool:');
  const told = new Set(
    cell.checks.flatMap(({ part, status, cause }) =>
      status === 'error' || cause === 'set-aside' || isOfLostServer(part, cause) ? part : [],
    ),
  );
  if (told.has('cell')) return [];
  const first = new Map(cell.checks.toReversed().map((check) => [check.part, check]));
  const hints = new Map(
    cell.checks.flatMap(({ part, status, hint, cause }) =>
      (status === 'skip' || cause === 'unproven') && hint ? [[part, hint]] : [],
    ),
  );
  return proofsOf(cell).flatMap(({ part, proof, reason = '' }) => {
    const shortfall = SHORTFALLS[proof];
    if (!shortfall || proof === wanted || told.has(part)) return [];
    return verdicts('required', part, first.get(part)?.location).fail(`${shortfall} ${reason}`.trim(), {
      cause: proof,
      hint: hints.get(part) ?? `--require ${wanted} asks for more. To accept this, list it under expectedFailures.`,
    });
  });
}
