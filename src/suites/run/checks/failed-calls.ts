/** Whose fault it is that a call gave no result. */
import type { Check } from '../../../contract/report.ts';
import type { ActionResult } from '../../../lab/conversation/actions.ts';
import { arrival, SentText, sampleLines } from '../../../lab/evidence/arrival.ts';
import type { TappedCall } from '../../../lab/evidence/server-traffic.ts';
import type { ServerResult } from '../../../mcp/inspect.ts';
import type { CheckDetails, Verdicts } from '../../../util/checks.ts';
import { valuesIn } from '../../../util/json.ts';
import { listOf, plural } from '../../../util/text.ts';
import type { PlannedCall } from '../mcp/calls.ts';
import { lacksRuntime, RUNTIME_HINT } from '../runtimes.ts';

export const BY_AGENT = { cause: 'agent', hint: "The agent's answer says why." };
export const CHECK_CALL = 'Check `expect`, `error` and `args` under `calls` in crosslab.yaml.';
export const WITHHELD_HINT = "Name the variable under `env` in the server's entry, and tell its users to do so.";
const OWN_ARGUMENTS = 'Give it arguments under `calls` in crosslab.yaml.';
/** A slip in the server's code, which its library has caught and turned into an answer. */
const BUG =
  /Cannot read propert|is not a function|is not defined|is not iterable|'NoneType' object|object has no attribute|Traceback \(most recent/;

/** How Node ends its last words. Python has no such line, and logs tracebacks that it survives. */
const DIED = /\nNode\.js v\d+\.\d+\.\d+\s*$/;
export const UNREACHABLE =
  /fetch|network|ENOTFOUND|EAI_AGAIN|connect|resol|Name or service not known|getaddrinfo|urlopen|\b502\b/i;
const WANTS_CREDENTIALS =
  /\b(40[13]|unauthori[sz]ed|forbidden|not (authenticated|logged in)|authentication|credentials|(api|access)[ _-]?(key|token))\b|_(API_KEY|TOKEN)\b/i;

/** What holds for all calls of a server. */
export interface CallSetting {
  /** The variables that the agent did not pass on to it. */
  withheld?: string[];
  /** The media that the lab's model cannot be given. */
  unshown?: string[] | undefined;
}

export interface CallEvidence extends PlannedCall, CallSetting {
  outcome: ActionResult | undefined;
  /** What the server answered the agent. `unasked`: the call never got to it. Undefined where the wire has no tap. */
  sent?: ServerResult | 'unasked' | undefined;
  tapped?: TappedCall | undefined;
  /** The hosts that were tried while it ran, and those that were tried before any call. */
  hosts: string[];
  usualHosts?: string[];
  /** The names of the tool's parameters. */
  parameters?: string[];
  /** The tool of an earlier call that the server never answered. */
  endedOn?: string | undefined;
  stderr?: string | undefined;
}

export function wantsCredentials(said: string): boolean {
  return WANTS_CREDENTIALS.test(said) && !BUG.test(said);
}

/** Whether a server's stderr ends in a crash. One on a pipe that the agent has closed is none. */
export function hasDied(stderr = ''): boolean {
  return DIED.test(stderr) && !stderr.includes('EPIPE');
}

/** Whether an error only says that a word which the lab made up is no name, program or module. */
function isAboutMadeUp(said: string, { invented, args }: CallEvidence): boolean {
  const words = valuesIn(args).filter((value) => /^\w+$/.test(value));
  const isMissing = (word: string) =>
    new RegExp(`\\b${word}\\W{0,3}(is not defined|(command )?not found|ENOENT)|(named|module) \\W?${word}\\b`).test(
      said,
    );
  return Boolean(invented) && words.some(isMissing);
}

export function holds(text: string, wanted: string): boolean {
  // An agent writes JSON with spaces of its own.
  const tight = (it: string) => it.replace(/(?<=[:,{[])\s+/g, '');
  if (wanted.includes('":') && tight(text).includes(tight(wanted))) return true;
  return [wanted, JSON.stringify(wanted).slice(1, -1)].some((form) => text.includes(form));
}

export function needsNetwork(on: Verdicts, hosts: string[], seen: CheckDetails): Check {
  return on.skip(`Needs the network: during the call, the server tried to reach ${listOf(hosts)}.`, {
    ...seen,
    cause: 'needs-network',
    hint: 'Give canned replies under `hosts` in crosslab.yaml, or a mock under `start`. If it can do without, say what to `expect`.',
  });
}

function crashed(on: Verdicts, { args }: CallEvidence, seen: CheckDetails): Check {
  const message = `The server crashes on the call, with no agent involved too. Its arguments were ${JSON.stringify(args)}.`;
  return on.fail(message, {
    ...seen,
    cause: 'server',
    hint: 'Answer bad input with an error. Try it with `crosslab probe --call`.',
  });
}

export function unaskedCall(on: Verdicts, call: CallEvidence, seen: CheckDetails): Check {
  if (call.direct?.silence === 'exit') return crashed(on, call, seen);
  if (call.endedOn)
    return on.skip(`Not reached: the server had ended on a call of ${call.endedOn}.`, { cause: 'not-reached' });
  if (hasDied(call.stderr))
    return on.skip('Not reached: the server had crashed after an earlier call.', { ...seen, cause: 'not-reached' });
  if (call.invented)
    return on.skip('The agent did not take the arguments that the lab made up.', { ...seen, hint: OWN_ARGUMENTS });
  return on.fail('The agent did not pass the call on to the server.', { ...seen, ...BY_AGENT });
}

export function abandonedCall(on: Verdicts, call: CallEvidence, seen: CheckDetails): Check {
  if (call.hosts.length > 0) return needsNetwork(on, call.hosts, seen);
  const { progress } = call.tapped ?? {};
  const despite = progress ? `, although the server had sent ${plural(progress, 'notice')} of progress` : '';
  return on.fail(`The agent gave up waiting for the call${despite}.`, {
    ...seen,
    cause: 'timeout',
    hint: 'Answer within a minute: start the work in one call, and report on it in another.',
  });
}

/** An error often repeats an argument. So without `error: true`, `expect` must be how it begins, and no argument. */
function isExpected({ error, expect, args }: CallEvidence, said: string): boolean {
  if (error !== undefined || !expect) return error === true;
  const isArgument = valuesIn(args).some((value) => value.includes(expect));
  return (
    !isArgument &&
    [said, said.replace(/^(The server answered with error -?\d+: )?(.{0,30}error.{0,30}?: )?/i, '')].some((it) =>
      it.startsWith(expect),
    )
  );
}

function expectedError(on: Verdicts, said: string, { expect, outcome }: CallEvidence, seen: CheckDetails): Check {
  const { result = '', isError } = outcome ?? {};
  if (expect !== undefined && !(holds(said, expect) && holds(result, expect)))
    return on.fail(`Its error lacks "${expect}".`, { ...seen, hint: CHECK_CALL });
  const own = said.replace(/^The server answered with error -?\d+: /, '');
  if (arrival(sampleLines(own), '', new SentText(result)).state === 'absent')
    return on.fail('The server answered with an error, as expected, and the model did not get its text.', {
      ...seen,
      ...BY_AGENT,
    });
  if (isError || /error|fail/i.test(result)) return on.pass('Its error reached the model, as expected.', seen);
  return on.warn('The model got the text of the expected error, and nothing marks it as an error.', {
    ...seen,
    cause: 'unmarked',
    hint: 'Not every agent passes on `isError`, so say in the text that the call failed.',
  });
}

export function failedCall(on: Verdicts, answer: ServerResult, call: CallEvidence, seen: CheckDetails): Check {
  const { direct, hosts, withheld = [], parameters = [] } = call;
  const said = answer.problem ?? answer.text;
  if (!answer.silence && isExpected(call, said)) return expectedError(on, said, call, seen);
  const isEcho = isAboutMadeUp(said, call);
  if ((lacksRuntime(said) && !isEcho) || (answer.silence && lacksRuntime(call.stderr?.slice(-1000) ?? ''))) {
    const message = 'Runtime missing: the call needs a program or a module that the sandbox lacks.';
    return on.error(message, { ...seen, cause: 'runtime-missing', hint: RUNTIME_HINT });
  }
  if (direct && !direct.isError) {
    const [why, hint] =
      withheld.length > 0
        ? [` The agent withholds ${listOf(withheld)} from the server.`, WITHHELD_HINT]
        : ['', 'The agent may start the server in another folder, or send other arguments. The exchange shows them.'];
    return on.fail(`The call works when the lab makes it, and fails when the agent does.${why}`, { ...seen, hint });
  }
  const unreached = hosts.filter((host) => !call.usualHosts?.includes(host) || UNREACHABLE.test(said));
  if (unreached.length > 0) return needsNetwork(on, unreached, seen);
  if (direct?.silence === 'exit') return crashed(on, call, seen);
  if (call.stated === undefined && wantsCredentials(said)) {
    const hint = 'Give it a dummy key under `env` in crosslab.yaml, and mock what it calls.';
    return on.skip('The call went through, and the tool wants credentials.', { ...seen, cause: 'unauthorized', hint });
  }
  // Every parameter may be optional, and one of them needed all the same.
  const wantsArguments =
    call.stated === undefined &&
    parameters.length > 0 &&
    (parameters.some((name) => said.split(/[^\w-]+/).includes(name)) ||
      /requir|provide|specif|argument|paramet/i.test(said));
  if ((call.invented || wantsArguments) && !answer.silence && (isEcho || !BUG.test(said))) {
    const message = 'The call went through, and the server refused the arguments that the lab made up.';
    return on.pass(message, { ...seen, cause: 'unproven', hint: OWN_ARGUMENTS });
  }
  const message = direct
    ? 'The call fails with no agent involved, too: the server is at fault.'
    : 'The server fails the call.';
  return on.fail(message, {
    ...seen,
    cause: 'server',
    hint: 'Try it with `crosslab probe --call`. If the error is right, add `error: true` under `calls`.',
  });
}
