import type { Check } from '../../../contract/report.ts';
import { type McpTool, namedTools } from '../../../mcp/calls.ts';
import { headerMarkFault } from '../../../mcp/headers.ts';
import { isToolError, needsInput, resultFault, resultText } from '../../../mcp/results.ts';
import type { Era } from '../../../mcp/session.ts';
import { definitionFaults } from '../../../mcp/tools.ts';
import { checkTools, PROVIDERS, type Violation } from '../../../model/rules/index.ts';
import { dialectOf } from '../../../model/rules/json-schema.ts';
import { evidence, worstOf } from '../../../util/checks.ts';
import { isRecord } from '../../../util/json.ts';
import { didYouMean } from '../../../util/spelling.ts';
import { clip } from '../../../util/text.ts';
import type { Answers, ProbeCall } from '../interview.ts';
import {
  acrossEras,
  askedFor,
  cannotTest,
  fail,
  interrupted,
  isSound,
  notReached,
  type ProbeFinding,
  pass,
  type Spoken,
  skip,
  toCheck,
  warn,
} from './judge.ts';

/** Past this many, findings on tools go without evidence, which would be most of the report. */
const EVIDENCE_LIMIT = 50;

/** A list that never ended is no evidence on its tools: it may have repeated one page. */
function toolsOf({ answers: { lists } }: Spoken): McpTool[] {
  return lists.tools?.problem ? [] : namedTools(lists.tools?.items ?? []);
}

function byName(tools: McpTool[]): Map<string, McpTool[]> {
  const groups = new Map<string, McpTool[]>();
  for (const tool of tools) groups.get(tool.name)?.push(tool) ?? groups.set(tool.name, [tool]);
  return groups;
}

export function toolChecks(server: string, visits: Spoken[], overHttp: boolean): Check[] {
  const listed = new Map(visits.map((visit) => [visit, byName(toolsOf(visit))]));
  const everyTool = new Map([...listed.values()].toReversed().flatMap((groups) => [...groups]));
  const ruleTools = [...everyTool].map(([name, [tool]]) => ({ name, schema: tool?.inputSchema }));
  const violations = new Map<string | undefined, Violation[]>();
  for (const found of PROVIDERS.flatMap((provider) => checkTools(provider, ruleTools)))
    violations.set(found.tool?.name, [...(violations.get(found.tool?.name) ?? []), found]);

  const checks = [...everyTool.keys()].flatMap((name) => {
    const part = `tool:${server}/${clip(name, 300)}`;
    const check = (id: string, judge: (same: McpTool[], visit: Spoken) => ProbeFinding | undefined) =>
      acrossEras(id, part, visits, (visit) => {
        const same = listed.get(visit)?.get(name);
        const found = same && judge(same, visit);
        return found && { exchange: visit.answers.lists.tools?.exchange, ...found };
      });
    return [
      ...check('schema', (same, { era }) => worstOf(same.map((tool) => schema(tool, era, overHttp)))),
      ...check('name', () => toolName(name)),
      ...check('unique', ({ length }) =>
        length > 1
          ? fail(`${length} tools are named ${name}, so all but one are lost.`)
          : pass('No other tool has its name.'),
      ),
      toCheck('portable', part, portable(violations.get(name), name), undefined),
      ...check('result', ([tool], { era, answers }) =>
        worstOf(answers.calls.filter((call) => call.tool === name).map((call) => result(call, tool, era))),
      ),
    ];
  });
  for (const check of checks.filter((each) => !isSound(each)).slice(EVIDENCE_LIMIT)) check.evidence = [];
  if (everyTool.size === 0) return [];
  return [
    toCheck('portable', `server:${server}`, portable(violations.get(undefined), 'the tool list'), undefined),
    ...checks,
  ];
}

function schema(tool: McpTool, era: Era, overHttp: boolean): ProbeFinding {
  const shown = () => ({ evidence: evidence('text', 'Definition', JSON.stringify(tool), 1500) });
  const faults = definitionFaults(tool, era);
  if (faults.length > 0) {
    const hint = 'A client that validates the list drops this tool, or every tool of the server.';
    return fail(faults.join(' '), { hint, ...shown() });
  }
  const mark = era === 'modern' && overHttp && headerMarkFault(tool.inputSchema);
  if (mark) return fail(`HTTP clients must drop this tool: ${mark}.`, shown());
  const foreign = [tool.inputSchema, tool.outputSchema].filter(isRecord).find((each) => !dialectOf(each));
  if (!foreign) return pass('The definition and its schemas are valid.');
  return warn(
    `A schema is in the dialect ${foreign.$schema}, which was not validated and which clients need not know.`,
    {
      hint: 'Use JSON Schema 2020-12.',
      ...shown(),
    },
  );
}

function toolName(name: string): ProbeFinding {
  if (!name) return fail('The name is empty.');
  if (name.length > 128) return warn(`The name has ${name.length} characters, and MCP advises at most 128.`);
  if (/^[\w.-]+$/.test(name)) return pass('The name follows the specification.');
  return warn(`The name is ${JSON.stringify(name)}, and MCP advises only letters, digits, _, - and the dot.`);
}

function portable(violations: Violation[] = [], subject: string): ProbeFinding {
  if (violations.length === 0) return pass('Breaks no known rule of Anthropic, OpenAI or Gemini.');
  const sources = violations.map(({ rule, source, date }) => `${rule}: ${source} (read ${date})`);
  return warn(clip(`A provider may refuse ${subject}. ${violations.map(({ message }) => message).join(' ')}`), {
    hint: 'Unless the agent repairs this, every prompt fails. `crosslab run` shows what each agent really sends.',
    evidence: evidence('text', 'Sources', sources.join('\n')),
  });
}

function result(call: Answers['calls'][number], tool: McpTool | undefined, era: Era): ProbeFinding {
  const { reply, asked, exchange } = call;
  // A tool that the probe chose may need a key or a network that it does not have.
  if (reply.type !== 'result') return interrupted(call) ?? (asked ? fail : warn)(askedFor(call, reply), { exchange });
  if (needsInput(reply.result))
    return (asked ? cannotTest : skip)('The tool asks its user for input, which the probe cannot give.', { exchange });
  const fault = resultFault(reply.result, tool, era);
  if (fault) return fail(fault, { exchange });
  if (!asked) return pass('Called as a read-only tool: its result is well formed.');
  const text = resultText(reply.result);
  if (isToolError(reply.result)) return fail(`The tool returned an error: ${clip(text, 500)}`, { exchange });
  if (asked.expect !== undefined && !text.includes(asked.expect))
    return fail(`The result does not contain ${JSON.stringify(asked.expect)}.`, { exchange });
  return pass('The result is well formed.', { evidence: evidence('text', 'Result', text) });
}

/** The calls that the user asked for and that were never made. */
export function unmadeCalls(server: string, visits: Spoken[], calls: ProbeCall[]): Check[] {
  const names = visits.flatMap(toolsOf).map(({ name }) => name);
  const made = new Set(visits.flatMap(({ answers }) => answers.calls.map(({ tool }) => tool)));
  const listEnded = visits.some(({ answers: { lists } }) => lists.tools && !lists.tools.problem);
  return calls.flatMap(({ tool, optional }) => {
    const absent = listEnded && !names.includes(tool);
    if (made.has(tool) || (optional && !names.includes(tool))) return [];
    const hint = `${didYouMean(tool, names)}It lists ${clip(names.join(', '), 400) || 'no tools'}.`;
    const found = absent ? cannotTest(`The server lists no tool named ${tool}.`, { hint }) : notReached;
    return [toCheck('result', `tool:${server}/${tool}`, found, undefined)];
  });
}
