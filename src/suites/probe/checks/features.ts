import { LISTS, type ListKind } from '../../../mcp/listing.ts';
import { needsInput } from '../../../mcp/results.ts';
import { ITEM_SHAPES, misfit, RESULT_SHAPES } from '../../../mcp/shapes.ts';
import { repeats } from '../../../model/rules/conditions.ts';
import { worstOf } from '../../../util/checks.ts';
import { isRecord } from '../../../util/json.ts';
import { plural } from '../../../util/text.ts';
import type { ProbeStep } from '../interview.ts';
import {
  askedFor,
  fail,
  interrupted,
  notReached,
  type ProbeFinding,
  type ProbeJudge,
  pass,
  type Spoken,
  warn,
  withheld,
} from './judge.ts';
import { METHOD_NOT_FOUND } from './protocol.ts';

const NOUNS = { tools: 'tool', resources: 'resource', resourceTemplates: 'resource template', prompts: 'prompt' };
const KINDS = Object.keys(LISTS) as ListKind[];

function isDeclared({ hello }: Spoken, kind: ListKind): boolean {
  return isRecord(hello.capabilities) && Boolean(hello.capabilities[LISTS[kind].capability]);
}

export const capabilities: ProbeJudge = (visit) => {
  const { lists, utilities } = visit.answers;
  const faults = KINDS.map((kind) => {
    const listing = lists[kind];
    if (!listing) return undefined;
    const { failure, problem, items, pages, exchange } = listing;
    const untested = pages.length === 0 && withheld(`Asked for ${LISTS[kind].method}`, failure, exchange);
    if (untested) return untested;
    if (!isDeclared(visit, kind)) {
      const hint = 'Add "tools": {} to its capabilities. Clients do not ask for what is not declared.';
      if (failure?.type === 'exit') return fail(`${problem}`, { exchange });
      return items.length > 0 && fail('The server has tools, but does not declare the tools capability.', { hint });
    }
    if (!failure || pages.length > 0) return undefined;
    // A server with resources need have no templates.
    if (kind === 'resourceTemplates' && failure.type === 'error') return undefined;
    const hint = `It declares ${LISTS[kind].capability}. Answer, with an empty list if need be, or drop the capability.`;
    return fail(`${problem}`, { hint, exchange });
  });
  const found = worstOf([...faults, ...utilities.map(utilityFault)]);
  if (found) return found;
  const unasked = KINDS.some((kind) => isDeclared(visit, kind) && !lists[kind]);
  if (!KINDS.some((kind) => isDeclared(visit, kind)) && utilities.length === 0)
    return warn('The server declares no tools, resources or prompts, so no client will ask it for anything.');
  return unasked ? notReached : pass('Every declared capability answers.');
};

function utilityFault(step: ProbeStep): ProbeFinding | undefined {
  const { reply, exchange } = step;
  if (reply.type === 'result' || (reply.type === 'error' && reply.error.code !== METHOD_NOT_FOUND)) return undefined;
  return interrupted(step) ?? warn(askedFor(step, reply), { hint: 'Answer it, or drop its capability.', exchange });
}

export const lists: ProbeJudge = (visit) => {
  const faults = KINDS.map((kind) => {
    const listing = visit.answers.lists[kind];
    // No first page at all is for `capabilities` to report.
    if (!listing || !isDeclared(visit, kind) || (listing.failure && listing.pages.length === 0)) return undefined;
    const { problem, failure, pages, items, exchange } = listing;
    const { method } = LISTS[kind];
    if (problem) return withheld(`Asked for more of ${method}`, failure, exchange) ?? fail(problem, { exchange });
    const page = pages.map((each) => misfit(RESULT_SHAPES.page[visit.era], each)).find(Boolean);
    if (page) return fail(`The result of ${method} is malformed: ${page}.`, { exchange });
    // What is wrong with a tool that has a name is reported on that tool.
    const shape = kind === 'tools' ? ITEM_SHAPES.tools.pick({ name: true }) : ITEM_SHAPES[kind];
    const index = items.findIndex((item) => misfit(shape, item));
    return (
      index >= 0 && fail(`Item ${index + 1} of ${method} is malformed: ${misfit(shape, items[index])}.`, { exchange })
    );
  });
  const found = worstOf(faults);
  if (found || !KINDS.some((kind) => isDeclared(visit, kind))) return found;
  return inventory(visit) ? pass(`Lists ${inventory(visit)}.`) : notReached;
};

/** Such as `13 tools, 4 prompts`: the lists that ended. */
export function inventory({ answers }: Spoken): string {
  return KINDS.flatMap((kind) => {
    const listing = answers.lists[kind];
    return listing && !listing.problem ? plural(listing.items.length, NOUNS[kind]) : [];
  }).join(', ');
}

/** For prompts and resources. Each tool has a check of its own. */
export const unique: ProbeJudge = ({ answers }) => {
  const found = (['prompts', 'resources'] as const).map((kind) => {
    const listing = answers.lists[kind];
    if (!listing?.items.length || listing.problem) return undefined;
    const field = kind === 'prompts' ? 'name' : 'uri';
    const keys = listing.items.filter(isRecord).flatMap((item) => item[field] ?? []);
    const [key, count] = repeats(keys, (each) => each)[0] ?? [];
    if (!count) return pass('No two prompts share a name, and no two resources a URI.');
    return fail(`${count} ${kind} have the ${field} ${JSON.stringify(key)}.`, { exchange: listing.exchange });
  });
  return worstOf(found);
};

/** For the resources and prompts that were sampled. */
export const results: ProbeJudge = ({ era, answers: { reads, prompts } }) => {
  const judge = (kind: 'read' | 'prompt') => (step: ProbeStep) => {
    const { reply, label, exchange } = step;
    if (reply.type !== 'result') return interrupted(step) ?? warn(askedFor(step, reply), { exchange });
    const shape = !needsInput(reply.result) && misfit(RESULT_SHAPES[kind][era], reply.result);
    if (shape) return fail(`The result of ${label} is malformed: ${shape}.`, { exchange });
    return pass(
      `Read ${plural(reads.length, 'resource')} and got ${plural(prompts.length, 'prompt')}, all well formed.`,
    );
  };
  return worstOf([...reads.map(judge('read')), ...prompts.map(judge('prompt'))]);
};
