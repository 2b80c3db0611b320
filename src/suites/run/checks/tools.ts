import type { Check } from '../../../contract/report.ts';
import { toolFaults } from '../../../mcp/inspect.ts';
import type { Dialect, OfferedTool } from '../../../model/dialect.ts';
import { checkTools, PROVIDER_NAMES, type Violation } from '../../../model/rules/index.ts';
import { evidence, excerpt, type Verdicts } from '../../../util/checks.ts';
import { plural } from '../../../util/text.ts';
import type { ToolUnderTest } from '../mcp/calls.ts';
import type { Observation } from '../observation.ts';
import type { SurveyedServer } from '../servers.ts';
import { callChecks } from './calls.ts';
import type { CallSetting } from './failed-calls.ts';
import { type Judge, stderrAbout } from './judge.ts';
import { schemaCheck } from './schema.ts';
import { noSuchTool } from './settings-used.ts';

const RUNGS = ['advertised', 'described', 'accepted', 'used'];
const PROBE_HINT = 'Mend the server. `crosslab probe` shows more.';

const fullName = ({ namespace, name }: OfferedTool) => (namespace ? `${namespace}.${name}` : name);

/** The checks of a server that answers the lab, and of each of its tools. */
export function serverChecks(
  server: SurveyedServer,
  main: Observation,
  dialect: Dialect,
  setting: CallSetting,
  judge: Judge,
): Check[] {
  const { part } = server;
  const tools = server.tools.filter(({ late }) => !late);
  const on = judge.on('advertised', part);
  if (tools.length === 0) return [on.skip('It has no tools.')];

  // Tool search adds to the declared tools as a conversation goes on.
  const mainRequests = main.transcript.requests.filter(({ supplied }) => supplied.some(({ callId }) => callId));
  const declared = (mainRequests.at(-1) ?? main.transcript.request)?.tools ?? [];
  const functions = declared.flatMap(({ schema, ...tool }) => (schema === undefined ? [] : [{ ...tool, schema }]));
  const violations = checkTools(dialect.provider, functions, dialect.api);
  const provider = PROVIDER_NAMES[dialect.provider];
  const arrived = tools.filter((tool) => main.tools.has(tool));
  const ofWholeList = violations.filter(({ tool }) => !tool);
  if (arrived.length === 0) {
    const none = lost(
      on,
      `${judge.agent} offered none of its ${plural(tools.length, 'tool')}.`,
      server,
      tools,
      main,
      dialect,
    );
    return [none, ...tools.flatMap(({ id }) => judge.notReached(none, RUNGS, part, id))];
  }

  const reached = `${arrived.length} of its ${plural(tools.length, 'tool')} reached the model.`;
  return [
    server.listFault
      ? on.warn(`${reached} Other clients may get none: ${server.listFault}`, { cause: 'server', hint: PROBE_HINT })
      : on.pass(reached),
    ...(ofWholeList.length > 0 ? [refused(judge.on('accepted', part), ofWholeList, `${declared.length} tools`)] : []),
    ...tools.flatMap((tool) => {
      const rung = (check: string) => judge.on(check, part, tool.id);
      const offer = main.tools.get(tool);
      if (!offer) {
        const dropped = lost(rung('advertised'), `${judge.agent} dropped this tool.`, server, [tool], main, dialect);
        return [dropped, ...judge.notReached(dropped, RUNGS.slice(1), part, tool.id)];
      }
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
        ...schemaCheck(rung('schema'), tool.inputSchema, offer, judge.agent),
        ...callChecks(rung('used'), tool, server, main, setting),
      ];
    }),
    ...server.tools.filter(({ late }) => late).flatMap((tool) => lateChecks(tool, server, main, setting, judge)),
  ];
}

/** For a tool that the server did not list at first. */
function lateChecks(
  tool: ToolUnderTest,
  server: SurveyedServer,
  main: Observation,
  setting: CallSetting,
  judge: Judge,
): Check[] {
  const rung = (check: string) => judge.on(check, server.part, tool.id);
  const offer = main.tools.get(tool);
  if (offer) {
    const offered = rung('advertised').pass(`Offered as ${fullName(offer)}, once the server had added it.`);
    return [offered, ...callChecks(rung('used'), tool, server, main, setting)];
  }
  if (!tool.calls.some(({ direct }) => direct && !direct.isError))
    return [
      noSuchTool(
        rung('used'),
        tool.name,
        server.tools.flatMap(({ name, late }) => (late ? [] : name)),
      ),
    ];
  const dropped =
    server.traffic?.listChanged === false
      ? rung('advertised').fail('The server adds this tool, and does not say that its list has changed.', {
          cause: 'server',
          hint: 'Send notifications/tools/list_changed.',
        })
      : rung('advertised').fail(`The server adds this tool later, and ${judge.agent} does not offer it in that turn.`, {
          cause: 'agent',
          hint: 'Not every agent heeds list_changed. List the tool from the start, and have it say what must come first.',
        });
  return [dropped, ...judge.notReached(dropped, ['used'], server.part, tool.id)];
}

/** The lab got these tools from the server, so either the list breaks the specification or the agent lost them. */
function lost(
  on: Verdicts,
  message: string,
  { part, tools, listFault, traffic, startFault }: SurveyedServer,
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
    ...evidence('stderr', "The server's stderr", traffic?.stderr ?? '', 1500),
    ...stderrAbout(main.transcript, part.name),
    ...evidence('request', 'The tools on offer', main.offeredTools.map(fullName).join(', ') || '(none)', 1200),
  ];
  if (startFault)
    return on.fail(`${message} ${startFault.message}`, {
      cause: startFault.cause,
      hint: startFault.hint,
      evidence: seen,
    });
  if (traffic?.greeted === false) {
    const hint = 'Its stderr may say why. Agents differ in the handshake, and in how long they wait for it.';
    return on.fail(`${message} The agent started it, and no handshake succeeded, although the lab's does.`, {
      hint,
      evidence: seen,
    });
  }
  const flaw = fault ? `${fault.tool}: ${fault.message}` : listFault;
  return flaw
    ? on.fail(`${message} The server is at fault: ${flaw}`, {
        cause: 'server',
        hint: PROBE_HINT,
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
