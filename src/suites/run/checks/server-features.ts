/** What a server offers beside tools: instructions, prompts and resources. */

import type { Driver } from '../../../agents/driver.ts';
import type { Check } from '../../../contract/report.ts';
import type { ActionResult } from '../../../lab/conversation/actions.ts';
import { arrival, lostText, SentText, sampleLines } from '../../../lab/evidence/arrival.ts';
import { fatesOf } from '../../../lab/evidence/blocks.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { blocksOf } from '../../../mcp/blocks.ts';
import type { ModelRequest } from '../../../model/dialect.ts';
import { evidence, type Verdicts } from '../../../util/checks.ts';
import { asRecord } from '../../../util/json.ts';
import { MAX_PROMPTS, promptsOf, WORD } from '../mcp/follow-up.ts';
import type { Observation } from '../observation.ts';
import { resourcesOf, type SurveyedServer } from '../servers.ts';
import { asTyped } from '../typing.ts';
import { fatesText, lossCheck } from './blocks.ts';
import { UNREACHABLE, wantsCredentials } from './failed-calls.ts';
import type { Judge } from './judge.ts';

const MAX_LISTED_PROMPTS = 50;

export function featureChecks(server: SurveyedServer, main: Observation, { mcp = {} }: Driver, judge: Judge): Check[] {
  const { part, traffic, prompted } = server;
  const { agent } = judge;
  const untapped = 'The server has no tap here, so what it sent the agent is not known.';
  const prompts = promptsOf(server)
    .slice(0, MAX_LISTED_PROMPTS)
    .map(({ name, needed }) => {
      const on = judge.on('used', part, `prompt:${part.name}/${name}`);
      const turn = prompted?.get(name);
      if (!mcp.prompt) return on.skip(`${agent} has no known way to use a server's prompt.`, { cause: 'unsupported' });
      if (!turn) return on.skip(traffic ? `Only ${MAX_PROMPTS} prompts of a server are tried.` : untapped);
      const added = turn.added.filter(({ role }) => role === 'user');
      const outcome = {
        result: added.map(({ text }) => text).join('\n'),
        isError: false,
        alongside: '',
        media: added.flatMap(({ media = [] }) => media),
      };
      return asTyped(fetchedCheck(on, name, server, outcome, needed, mcp.unshown), turn, agent);
    });
  const resources = resourcesOf(server).map(({ id, uri }) => {
    const on = judge.on('used', part, id);
    const outcome = main.resources.get(id);
    if (!outcome)
      return on.skip(`${agent} gives the model no way to read a server's resource.`, { cause: 'unsupported' });
    return traffic ? fetchedCheck(on, uri, server, outcome, 0, mcp.unshown) : on.skip(untapped);
  });
  return [...instructionsCheck(server, main, judge), ...prompts, ...resources];
}

function fetchedCheck(
  on: Verdicts,
  key: string,
  { traffic }: SurveyedServer,
  outcome: ActionResult,
  /** How many arguments the lab made up. */
  typed: number,
  unshown: string[] | undefined,
): Check {
  const { fetched = {} } = traffic ?? {};
  const response = fetched[key];
  const seen = {
    evidence: [
      ...evidence('request', 'What the model got', outcome.result?.slice(-4000) ?? '', 1200),
      ...evidence('exchange', "The server's answer", JSON.stringify(response) ?? '', 1200),
    ],
  };
  if (!Object.hasOwn(fetched, key))
    return on.skip('The agent did not ask the server for it, under the name that the lab gave.', seen);
  if (!response || !('result' in response)) {
    const why = response ? `answered with an error: ${asRecord(response.error).message}` : 'never answered.';
    if (response && wantsCredentials(why))
      return on.skip('The request went through, and the server wants credentials.', { ...seen, cause: 'unauthorized' });
    if (response && UNREACHABLE.test(why))
      return on.skip('Needs the network: the server says that it could not reach something.', {
        ...seen,
        cause: 'needs-network',
        hint: 'Give canned replies under `hosts` in crosslab.yaml, or a mock under `start`.',
      });
    return typed > 0 && response
      ? on.pass('The request went through, and the server refused the arguments that the lab made up.', {
          ...seen,
          cause: 'unproven',
        })
      : on.fail(`The server lists it, and ${why}`, { ...seen, cause: 'server', hint: 'Run `crosslab probe` on it.' });
  }
  // An agent may fetch a prompt with `$1` for its argument, and fill that in itself: with nothing, if none was typed.
  const filled = (text: string) => text.replace(/\$(\d)/g, (_, place) => (Number(place) <= typed ? WORD : ''));
  const blocks = blocksOf(response.result);
  const asSent = fatesOf(blocks, outcome);
  const isWhole =
    asSent.every(({ fate }) => fate === 'kept') || !blocks.some((it) => 'text' in it && /\$\d/.test(it.text));
  const fates = isWhole
    ? asSent
    : fatesOf(
        blocks.map((it) => ('text' in it ? { ...it, text: filled(it.text) } : it)),
        outcome,
      );
  if (fates.length === 0) return on.skip('It is empty.', seen);
  return lossCheck(on, fates, seen, unshown) ?? on.pass(`It reached the model. ${fatesText(fates)}`, seen);
}

/** What an agent that does not wait for a server tells the model of it once it has connected. */
export function announcements(requests: ModelRequest[], server: string): string[] {
  const texts = requests.flatMap(({ supplied }) => supplied.flatMap(({ role, text }) => (role === 'tool' ? [] : text)));
  return [...new Set(texts)].filter((text) => /^MCP servers? connected/m.test(text) && text.includes(server));
}

/** Its tools still work without them, so their loss only warns. Some agents send them only beside a tool's description. */
function instructionsCheck({ part, inspection, tools }: SurveyedServer, main: Observation, judge: Judge): Check[] {
  const text = inspection.ok ? (inspection.instructions ?? '') : '';
  const offers = tools.flatMap((tool) => main.tools.get(tool) ?? []);
  const added = offers.slice(0, 1).map(({ description = '' }) => description);
  const own = tools.map(({ description = '' }) => description).filter((it) => it && text.includes(it));
  const sent = new SentText(
    [visibleText(main.transcript.request), ...added, ...announcements(main.transcript.requests, part.name)].join('\n'),
    own.includes(text) ? own.join('\n') : '',
  );
  const { state, missing, evidence } = arrival(sampleLines(text), 'The instructions in the request', sent);
  const on = judge.on('instructions', part);
  const hint = "Put what a model must know into the tools' descriptions too.";
  if (state === 'unknown') return [];
  if (state === 'whole') return [on.pass('Its instructions reached the model.', { evidence })];
  return state === 'cut'
    ? [
        on.warn(`${judge.agent} sends only part of its instructions. ${lostText(missing)}`, {
          evidence,
          hint: 'Shorten them.',
          cause: 'cut',
        }),
      ]
    : [on.warn(`${judge.agent} never sends its instructions to the model.`, { hint, cause: 'dropped' })];
}
