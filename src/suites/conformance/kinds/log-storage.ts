import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { plural } from '../../../util/text.ts';
import { advertises, type Hello, healthSchema } from '../protocol.ts';
import { type PluginSession, resultOf } from '../session.ts';
import type { ConformanceScenario, ConformanceTrial } from '../trial.ts';
import { fail, shaped, show, skip } from '../verdict.ts';
import { handshake } from './handshake.ts';

const CALL_MS = 3000;
const [STORE, QUERY, TAIL, SCHEMA] = [
  'log_storage/store',
  'log_storage/query',
  'log_storage/tail',
  'log_storage/schema',
];
const MINUTE_MS = 60_000;

const entrySchema = z.object({
  id: z.string(),
  ts: z.string(),
  level: z.enum(['trace', 'debug', 'info', 'warn', 'error']),
  source: z.enum(['daemon', 'plugin', 'cli', 'workflow']),
  source_name: z.string().nullish(),
  target: z.string(),
  message: z.string(),
  fields: z.unknown().optional(),
});
type LogEntry = z.infer<typeof entrySchema>;

const storageSchema = z.object({
  supports_query: z.boolean(),
  supports_tail: z.boolean(),
  supports_dedup: z.boolean(),
  supports_filtering: z.record(z.string(), z.unknown()),
});

function newEntry(changes: Partial<LogEntry> = {}): LogEntry {
  const id = randomUUID();
  return {
    id,
    ts: minutesAgo(1),
    level: 'info',
    source: 'plugin',
    source_name: 'crosslab',
    target: `crosslab.battery.${id}`,
    message: 'Stocké par crosslab ✓\nSecond line.',
    fields: { count: 14 },
    ...changes,
  };
}

/** In whole seconds, which any store can keep. */
function minutesAgo(minutes: number): string {
  return new Date(Date.now() - minutes * MINUTE_MS).toISOString().replace(/\.\d+/, '');
}

const queryFor = ({ source_name, target }: LogEntry) => ({ source_name, target_glob: target, limit: 5, follow: false });

async function store(trial: ConformanceTrial, entries: LogEntry[]): Promise<PluginSession> {
  const { session } = await trial.launch();
  const answer = await session.rpc.request(STORE, { entries }, trial.rig.limit(CALL_MS));
  const result = await trial.opening(session, STORE, answer);
  const { stored } = shaped(z.object({ stored: z.int() }), result, `The result of ${STORE}`);
  if (stored !== entries.length) fail(`${STORE} was given ${entries.length} and reports ${stored} stored.`);
  return session;
}

function compare(method: string, stored: LogEntry, returned: LogEntry): void {
  const sameInstant = Date.parse(returned.ts) === Date.parse(stored.ts);
  for (const field of Object.keys(stored) as (keyof LogEntry)[]) {
    if (field === 'ts' ? sameInstant : isDeepStrictEqual(returned[field], stored[field])) continue;
    fail(`${method} gave the ${field} ${show(returned[field])}, but ${show(stored[field])} was stored.`);
  }
}

async function describeItself(trial: ConformanceTrial, hello: Hello): Promise<string> {
  const { session } = await trial.launch();
  const limit = trial.rig.limit(CALL_MS);
  const schema = shaped(storageSchema, await session.call(SCHEMA, {}, limit), `The result of ${SCHEMA}`);
  const health = shaped(healthSchema, await session.call('health/check', {}, limit), 'The result of health/check');
  for (const [flag, method] of [
    ['supports_query', QUERY],
    ['supports_tail', TAIL],
  ] as const) {
    if (schema[flag] === advertises(hello, method)) continue;
    fail(`${flag} is ${schema[flag]}, but ${method} is ${schema[flag] ? 'not ' : ''}advertised.`);
  }
  return `The schema agrees with the handshake; it is ${health.status}.`;
}

async function roundTrip(trial: ConformanceTrial, hello: Hello): Promise<string> {
  const entry = newEntry();
  const decoy = newEntry({
    ts: minutesAgo(10),
    level: 'debug',
    source: 'cli',
    source_name: 'decoy',
    target: 'decoy.log',
  });
  const session = await store(trial, [decoy, entry]);
  if (!advertises(hello, QUERY)) skip(`It stores, and is write-only: ${QUERY} is not advertised.`);
  const limit = trial.rig.limit(CALL_MS);
  const query = async (params: object) => {
    const result = await session.call(QUERY, params, limit);
    const { entries } = shaped(z.object({ entries: z.array(entrySchema) }), result, `The result of ${QUERY}`);
    const found = entries.find(({ id }) => id === entry.id);
    compare(QUERY, entry, found ?? fail(`${QUERY} with ${show(params)} does not return the stored entry.`));
    return entries;
  };
  await query(queryFor(entry));

  // A backend may ignore any filter that its schema does not claim.
  const schema = await session.rpc.request(SCHEMA, {}, limit);
  const claims = storageSchema.safeParse(schema.type === 'result' && schema.result).data?.supports_filtering ?? {};
  const filters = Object.entries({
    by_level: { min_level: entry.level },
    by_source: { source: entry.source, source_name: entry.source_name },
    by_target: { target_glob: entry.target },
    by_glob: { target_glob: 'crosslab.battery.*' },
    by_time_range: { since: minutesAgo(5) },
  }).filter(([claim]) => claims[claim] === true);
  for (const [claim, filter] of filters) {
    if ((await query({ ...filter, follow: false })).some(({ id }) => id === decoy.id)) {
      fail(`The schema claims ${claim}, but ${show(filter)} returns an entry that does not fit it.`);
    }
  }
  return `The entry came back whole, and through ${plural(filters.length, 'claimed filter')}.`;
}

async function replay(trial: ConformanceTrial, hello: Hello): Promise<string> {
  if (!advertises(hello, TAIL)) skip(`The plugin does not advertise ${TAIL}.`);
  const entry = newEntry();
  const session = await store(trial, [entry]);
  const limit = trial.rig.limit(CALL_MS);
  const answer = await session.rpc.request(TAIL, queryFor(entry), limit);
  resultOf(TAIL, answer);
  const id = answer.type === 'result' && answer.message.id;
  const event = await session.notice(({ method, params }) => method === 'log_storage/event' && params.id === id, limit);
  if (!event) fail(`No log_storage/event came with the id of the request, ${id}.`);
  if (event.params.error) fail(`The stream broke: ${show(event.params.error)}`);
  compare(TAIL, entry, shaped(entrySchema, event.params.entry, `The entry from ${TAIL}`));
  return 'The entry was replayed whole.';
}

export const logStorageScenarios = (): ConformanceScenario[] => [
  handshake('log-storage'),
  {
    name: 'schema-health',
    description: 'The schema and health are well formed and true to the handshake',
    run: describeItself,
  },
  {
    name: 'store-query-round-trip',
    description: 'A stored entry comes back whole, and claimed filters work',
    run: roundTrip,
  },
  { name: 'tail-replay', description: 'tail replays a stored entry', run: replay },
];
