import type { Check } from '../../../contract/report.ts';
import type { ActionResult } from '../../../lab/conversation/actions.ts';
import { SentText } from '../../../lab/evidence/arrival.ts';
import { toolFaults } from '../../../mcp/inspect.ts';
import type { Dialect, OfferedTool } from '../../../model/dialect.ts';
import { checkTools, PROVIDER_NAMES, type Violation } from '../../../model/rules/index.ts';
import { evidence, excerpt, type Verdicts, worstOf } from '../../../util/checks.ts';
import { plural } from '../../../util/text.ts';
import type { Observation } from '../observe.ts';
import { RUNTIME_HINT } from '../runtimes.ts';
import type { PlannedCall, SurveyedServer, ToolUnderTest } from '../servers.ts';
import { type Judge, stderrAbout } from './judge.ts';

const RUNGS = ['advertised', 'described', 'accepted', 'used'];
/** How agents word a failed call in dialects that have no flag for it. */
const ERROR_TEXT =
  /^\s*(error|script (failed|error)|tool (execution )?(failed|error)|mcp (error|tool .* (failed|reported)))|"isError":\s*true/i;

const MISSING_PROGRAM = /is not found at \/|command not found|spawn \S+ ENOENT|executable doesn't exist/i;

const fullName = ({ namespace, name }: OfferedTool) => (namespace ? `${namespace}.${name}` : name);

/** The checks of a server that answers the lab, and of each of its tools. */
export function serverChecks(server: SurveyedServer, main: Observation, dialect: Dialect, judge: Judge): Check[] {
  const { part, tools } = server;
  const on = judge.on('advertised', part);
  if (tools.length === 0) return [on.skip('It has no tools, and only tools reach the model.')];

  // Tool search adds to the declared tools as a conversation goes on.
  const mainRequests = main.transcript.requests.filter(({ supplied }) => supplied.some(({ callId }) => callId));
  const declared = (mainRequests.at(-1) ?? main.transcript.request)?.tools ?? [];
  const functions = declared.flatMap(({ schema, ...tool }) => (schema === undefined ? [] : [{ ...tool, schema }]));
  const violations = checkTools(dialect.provider, functions, dialect.api);
  const provider = PROVIDER_NAMES[dialect.provider];
  const arrived = tools.filter((tool) => main.tools.has(tool));
  const ofWholeList = violations.filter(({ tool }) => !tool);
  if (arrived.length === 0) {
    const rest = tools.flatMap(({ id }) => judge.notReached(RUNGS, part, id));
    return [
      lost(on, `${judge.agent} offered none of its ${plural(tools.length, 'tool')}.`, server, tools, main, dialect),
      ...rest,
    ];
  }

  return [
    on.pass(`${arrived.length} of its ${plural(tools.length, 'tool')} reached the model.`),
    ...(ofWholeList.length > 0 ? [refused(judge.on('accepted', part), ofWholeList, `${declared.length} tools`)] : []),
    ...tools.flatMap((tool) => {
      const rung = (check: string) => judge.on(check, part, tool.id);
      const offer = main.tools.get(tool);
      if (!offer)
        return [
          lost(rung('advertised'), `${judge.agent} dropped this tool.`, server, [tool], main, dialect),
          ...judge.notReached(RUNGS.slice(1), part, tool.id),
        ];
      const sent = JSON.stringify(offer);
      const broken = violations.filter(({ tool }) => tool && fullName(tool) === fullName(offer));
      const accepted = !declared.some((it) => fullName(it) === fullName(offer))
        ? rung('accepted').skip(
            `${judge.agent} reaches it through a tool of its own, so ${provider} never sees its schema.`,
          )
        : broken.length > 0
          ? refused(rung('accepted'), broken, sent)
          : rung('accepted').pass(`It breaks none of ${provider}'s known rules.`);
      return [
        rung('advertised').pass(`Offered as ${fullName(offer)}.`, {
          evidence: excerpt('The tool as offered', sent, offer.name, 400),
        }),
        judge.described(rung('described'), tool.description, offer.description, true),
        accepted,
        used(rung('used'), tool, server, main),
      ];
    }),
  ];
}

/** The lab got these tools from the server, so either the list breaks the specification or the agent lost them. */
function lost(
  on: Verdicts,
  message: string,
  { part, tools }: SurveyedServer,
  missing: ToolUnderTest[],
  main: Observation,
  { provider, api }: Dialect,
): Check {
  const raw = missing.map(({ name, inputSchema }) => ({
    name,
    schema: inputSchema,
    schemaField: 'parametersJsonSchema' as const,
  }));
  const [refusal] = checkTools(provider, raw, api).filter(({ tool }) => tool);
  const [fault] = toolFaults(tools).filter(({ tool }) => missing.some(({ name }) => name === tool));
  const seen = [
    ...stderrAbout(main.transcript, part.name),
    ...evidence('request', 'The tools on offer', main.offeredTools.map(fullName).join(', ') || '(none)', 1200),
  ];
  return fault
    ? on.fail(`${message} The server is at fault: ${fault.tool}: ${fault.message}`, {
        cause: 'server',
        hint: 'Mend that tool. `crosslab probe` shows more.',
        evidence: seen,
      })
    : on.fail(`${message} The server lists it when the lab asks, so the loss is the agent's.`, {
        cause: 'agent',
        hint:
          refusal?.message ??
          'Agents drop long names, names that collide once renamed, unusual schemas, and servers that they cannot start.',
        evidence: seen,
      });
}

function refused(on: Verdicts, violations: Violation[], sent: string): Check {
  const status = violations.some(({ severity }) => severity === 'fail') ? 'fail' : 'warn';
  return on[status](violations.map(({ message }) => message).join(' '), {
    cause: 'provider',
    hint: 'A provider refuses the whole request for this, so every prompt would fail. Change the name or the schema.',
    evidence: [
      ...evidence('request', 'As the agent sent it', sent, 1500),
      ...evidence(
        'text',
        'The rule',
        violations.map(({ rule, source, date }) => `${rule}: ${source} (${date})`).join('\n'),
      ),
    ],
  });
}

function used(on: Verdicts, tool: ToolUnderTest, server: SurveyedServer, main: Observation): Check {
  const checks = tool.calls.map((call) => judgeCall(on, call, main.calls.get(call), server.hosts));
  return (
    worstOf(checks) ??
    on.skip('Not called: it needs arguments or is not marked read-only.', {
      hint: 'Add it under `calls` in crosslab.yaml.',
    })
  );
}

/** Compares what the model got back with what the author expects, or else with the server's answer to the lab. */
export function judgeCall(
  on: Verdicts,
  { expect, direct }: PlannedCall,
  outcome: ActionResult | undefined,
  hosts: string[],
): Check {
  if (outcome?.result === undefined) return on.error('The agent sent no result for the call.');
  const result = new SentText(outcome.result);
  const shown = (needle: string) => ({ evidence: excerpt('What came back', result.text, needle) });
  const failsDirectly = direct?.problem || direct?.isError;
  if (
    !failsDirectly &&
    expect !== undefined &&
    [expect, JSON.stringify(expect).slice(1, -1)].some((text) => result.text.includes(text))
  ) {
    return on.pass(`Its result holds "${expect}".`, shown(expect));
  }
  const directly = evidence('exchange', "The server's answer to the lab", direct?.problem ?? direct?.text ?? '', 1200);
  const both = { evidence: [...shown('\0').evidence, ...directly] };
  if (failsDirectly) {
    if (MISSING_PROGRAM.test(direct.text)) {
      const message = 'Runtime missing: the call needs a program that the sandbox lacks.';
      return on.error(message, { ...both, cause: 'runtime-missing', hint: RUNTIME_HINT });
    }
    if (hosts.length > 0) {
      const hint = 'A cell has no network. Call another tool under `calls`, or list this one under `expectedFailures`.';
      return on.error(`Needs the network: the call failed, and the server tried to reach ${hosts.join(', ')}.`, {
        ...both,
        cause: 'needs-network',
        hint,
      });
    }
    return on.fail('The call fails with no agent involved, too: the server is at fault.', {
      ...both,
      cause: 'server',
      hint: 'Try it with `crosslab probe --call`.',
    });
  }
  if (expect !== undefined)
    return on.fail(`Its result lacks "${expect}".`, {
      ...both,
      hint: 'Check `expect` and `args` under `calls` in crosslab.yaml.',
    });

  const answer = direct?.text.trim() ?? '';
  if (answer && result.has(answer)) return on.pass('Its result came back to the model.', shown(answer));
  if (outcome.isError || ERROR_TEXT.test(result.text)) {
    return on.fail('The call works when the lab makes it, and fails through the agent.', {
      ...both,
      cause: 'agent',
      hint: "The agent's answer says why.",
    });
  }
  // A result may hold a time, a random value or the server's environment.
  const words = [...new Set(answer.match(/\p{L}{3,}/gu))].slice(0, 200);
  if (words.filter((word) => result.text.includes(word)).length >= words.length / 2)
    return on.pass('Its result came back to the model.', shown('\0'));
  return on.warn("A result came back, but it is not like the server's answer to the lab.", {
    ...both,
    hint: 'If results vary, say what to look for with `expect` under `calls` in crosslab.yaml.',
  });
}
