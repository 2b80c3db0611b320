import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { isRecord } from '../../../util/json.ts';
import { plural } from '../../../util/text.ts';
import { advertises, type Hello, METHOD_NOT_FOUND, NOT_SUPPORTED } from '../protocol.ts';
import { type PluginSession, resultOf } from '../session.ts';
import type { ConformanceScenario, ConformanceTrial } from '../trial.ts';
import { fail, shaped, show, skip } from '../verdict.ts';
import { handshake } from './handshake.ts';

const CALL_MS = 5000;
const PATCH = { status: 'in-progress', comment: 'Updated by crosslab.' };

const subjectSchema = z.object({
  id: z.string().min(1),
  kind: z.string(),
  title: z.string(),
  status: z.enum(['ready', 'in-progress', 'blocked', 'done', 'cancelled']),
  created_at: z.string(),
  updated_at: z.string(),
  description: z.string().nullish(),
});
type Subject = z.infer<typeof subjectSchema>;

/** The advertised method for a verb: that of the plugin's first kind, else the general one. */
export function methodFor(hello: Hello, verb: string): string | undefined {
  return [`${hello.capabilities.subject_kinds[0]}/${verb}`, `subject/${verb}`].find((name) => advertises(hello, name));
}

function needed(hello: Hello, verb: string): string {
  return methodFor(hello, verb) ?? skip(`The plugin does not advertise ${verb}.`);
}

/** The specification wraps a subject, and the vendor's SDK does not. */
function subjectOf(method: string, result: unknown): Subject {
  return shaped(subjectSchema, (isRecord(result) && result.subject) || result, `The subject from ${method}`);
}

function expectFields(method: string, subject: Subject, wanted: Partial<Record<keyof Subject, string>>): void {
  for (const [field, value] of Object.entries(wanted)) {
    const actual = subject[field as keyof Subject];
    if (actual !== value) fail(`${method} gave the ${field} ${show(actual)}, not ${show(value)}.`);
  }
}

const draft = () => ({ title: `crosslab ${randomUUID()}`, description: 'Créé par crosslab ✓\nSecond line.' });

async function list(trial: ConformanceTrial, hello: Hello): Promise<string> {
  const method = needed(hello, 'list');
  const { session } = await trial.launch();
  const result = await trial.opening(session, method, await session.rpc.request(method, {}, trial.rig.limit(CALL_MS)));
  if (Array.isArray(result)) trial.warnings.push(`${method} gave a bare array, not { subjects, fetched_at }.`);
  const page = Array.isArray(result) ? { subjects: result } : result;
  const { subjects } = shaped(z.object({ subjects: z.array(subjectSchema) }), page, `The result of ${method}`);
  return `Listed ${plural(subjects.length, 'subject')}.`;
}

async function roundTrip(trial: ConformanceTrial, hello: Hello): Promise<string> {
  const create = needed(hello, 'create');
  const [get, update, remove] = ['get', 'update', 'delete'].map((verb) => methodFor(hello, verb));
  const { session } = await trial.launch();
  const limit = trial.rig.limit(CALL_MS);
  const fetch = async (method: string, params: object) => subjectOf(method, await session.call(method, params, limit));

  const { title, description } = draft();
  const answer = await session.rpc.request(create, { title, description }, limit);
  const created = subjectOf(create, await trial.opening(session, create, answer));
  const { id } = created;
  expectFields(create, created, { title });
  if (get) {
    const fetched = await fetch(get, { id });
    expectFields(get, fetched, { id, title, ...(fetched.description && { description }) });
    if (!fetched.description) trial.warnings.push(`${get} gave no description, though ${create} had one.`);
  }
  if (update) {
    const patched = { id, title, status: PATCH.status };
    expectFields(update, await fetch(update, { id, patch: PATCH }), patched);
    if (get) expectFields(`After ${update}, ${get}`, await fetch(get, { id }), patched);
  }
  if (remove) await checkDelete(trial, session, id, remove, get);
  return `${[create, get, update, remove].filter(Boolean).join(', ')} agree.`;
}

async function checkDelete(
  trial: ConformanceTrial,
  { rpc }: PluginSession,
  id: string,
  remove: string,
  get: string | undefined,
) {
  const limit = trial.rig.limit(CALL_MS);
  const removed = await rpc.request(remove, { id }, limit);
  if (removed.type === 'error' && removed.error.code === NOT_SUPPORTED) {
    trial.warnings.push(`${remove} is advertised, but answers that it is not supported.`);
    return;
  }
  shaped(z.object({ ok: z.literal(true) }), resultOf(remove, removed), `The result of ${remove}`);
  if (!get) return;
  const again = await rpc.request(get, { id }, limit);
  if (again.type !== 'error') fail(`After ${remove}, ${get} gave ${show(resultOf(get, again))}, not an error.`);
}

async function watch(trial: ConformanceTrial, hello: Hello): Promise<string> {
  const method = needed(hello, 'watch');
  const { session } = await trial.launch();
  const limit = trial.rig.limit(CALL_MS);
  const answer = await session.rpc.request(method, {}, limit);
  if (answer.type === 'error' && [NOT_SUPPORTED, METHOD_NOT_FOUND].includes(Number(answer.error.code))) {
    fail(`${method} is advertised, but refused with ${answer.error.code}.`, 'Implement it, or stop advertising it.');
  }
  await trial.opening(session, method, answer);

  const create = methodFor(hello, 'create');
  if (!create) return 'Acknowledged. With no create, no change could be made to await.';
  const { id } = subjectOf(
    create,
    await trial.opening(session, create, await session.rpc.request(create, draft(), limit)),
  );
  const changed = await session.notice(
    ({ method, params }) => method === 'subject/changed' && JSON.stringify(params).includes(JSON.stringify(id)),
    limit,
  );
  return changed ? 'A new subject was announced.' : fail(`No subject/changed came for the new subject ${show(id)}.`);
}

export const subjectScenarios = (): ConformanceScenario[] => [
  handshake('subject'),
  {
    name: 'advertise-kinds',
    description: 'subject_kinds names at least one kind',
    run: (_, { capabilities: { subject_kinds: kinds } }) =>
      kinds.length > 0 ? `It serves ${show(kinds)}.` : fail('capabilities.subject_kinds is empty.'),
  },
  { name: 'subject-list', description: 'list gives well-formed subjects', run: list },
  {
    name: 'subject-crud-round-trip',
    description: 'A subject is created, read back, updated and deleted',
    run: roundTrip,
  },
  { name: 'subject-watch-stream', description: 'watch announces a new subject', run: watch },
];
