/** What the specification demands of every kind. These scenarios warn, unless the run is strict. */

import { describeAnswer, describeExit } from '../../../rpc/client.ts';
import { isRecord, parseJson } from '../../../util/json.ts';
import { plural } from '../../../util/text.ts';
import { within } from '../../../util/waiting.ts';
import {
  advertises,
  type Hello,
  METHOD_NOT_FOUND,
  manifestSchema,
  NOT_SUPPORTED,
  type PluginKind,
  PROTOCOL_VERSION,
} from '../protocol.ts';
import type { PluginSession } from '../session.ts';
import type { ConformanceScenario, ConformanceTrial } from '../trial.ts';
import { fail, shaped, show, skip } from '../verdict.ts';
import { handshake } from './handshake.ts';
import { methodFor } from './subject.ts';

const CALL_MS = 3000;
/** Advertised beside the methods: feature flags, and notifications that the plugin sends. */
const NOT_CALLABLE = /^\$(?!\/ping$)|^[^/]*$|:|\/(event|changed)$|^agent\/(output|thinking|toolCall|toolResult|error)$/;

/** Each kind's optional methods, with parameters that are valid for them. */
const OPTIONAL: Record<PluginKind, Record<string, object>> = {
  provider: { 'agent/resume': { prompt: 'go on', cwd: '.', session_id: 'crosslab' } },
  subject: { 'subject/delete': { id: 'crosslab:none' }, 'subject/watch': {} },
  transport: {},
  trigger: { 'trigger/ack': { event_id: 'crosslab' } },
  'log-storage': { 'log_storage/query': { follow: false }, 'log_storage/tail': { follow: false } },
};

async function manifest({ rig }: ConformanceTrial, hello: Hello): Promise<string> {
  const ran = await rig.manifest();
  if (ran.code !== 0) fail(`With --manifest the plugin ${describeExit(ran)}. Its stderr: ${show(ran.stderr)}`);
  const json = parseJson(ran.stdout) ?? fail(`--manifest printed no single JSON object: ${show(ran.stdout)}`);
  const printed = shaped(manifestSchema, json, 'The manifest');
  const announced = { ...hello.plugin_info, protocol_version: hello.protocol_version };
  for (const field of ['name', 'version', 'plugin_kind', 'protocol_version'] as const) {
    if (printed[field] === announced[field]) continue;
    fail(`The ${field} is ${show(printed[field])} in the manifest and ${show(announced[field])} in the handshake.`);
  }
  return 'It agrees with the handshake.';
}

function protocolVersion(_: ConformanceTrial, { protocol_version: version }: Hello): string {
  if (/^1\.\d+\.\d+/.test(version)) return `${version} is compatible with ${PROTOCOL_VERSION}.`;
  return fail(`A host on protocol ${PROTOCOL_VERSION} must refuse the version ${show(version)}.`);
}

async function ping(session: PluginSession, limit: number): Promise<string> {
  const result = await session.call('$/ping', {}, limit);
  return isRecord(result) ? 'It answered.' : fail(`$/ping gave ${show(result)}, not {}.`);
}

async function shutDown(session: PluginSession, limit: number): Promise<string> {
  await session.call('shutdown', {}, limit);
  session.rpc.send({ method: 'exit' });
  const exit = await within(limit, session.child.exited);
  if (!exit) fail(`The plugin still runs ${limit / 1000} s after the exit notification.`);
  return exit.code === 0 ? 'It exited with code 0.' : fail(`After shutdown and exit the plugin ${describeExit(exit)}.`);
}

/** The methods that answer "no such method". Any other answer shows that a method is known, an error too. */
async function unknownAmong(calls: [string, object][], session: PluginSession, limit: number): Promise<string[]> {
  const unknown: string[] = [];
  for (const [method, params] of calls) {
    const answer = await session.rpc.request(method, params, limit);
    if (answer.type === 'timeout' || answer.type === 'exit') fail(`${method}: the plugin ${describeAnswer(answer)}`);
    if (answer.type === 'error' && answer.error.code === METHOD_NOT_FOUND) unknown.push(method);
  }
  return unknown;
}

async function advertisedMethods(session: PluginSession, limit: number, hello: Hello): Promise<string> {
  const methods = hello.capabilities.methods
    .filter((method) => !NOT_CALLABLE.test(method))
    .sort((a, b) => Number(a.endsWith('/shutdown')) - Number(b.endsWith('/shutdown')));
  if (methods.length === 0) fail('capabilities.methods names no method.');
  const unknown = await unknownAmong(
    methods.map((method) => [method, {}]),
    session,
    limit,
  );
  if (unknown.length > 0) fail(`Advertised, but answered with ${METHOD_NOT_FOUND}: ${show(unknown)}`);
  return `It knows ${plural(methods.length, 'method')}.`;
}

function leftOut(kind: PluginKind, hello: Hello): [string, object][] {
  const has = (method: string) =>
    kind === 'subject' ? methodFor(hello, method.replace('subject/', '')) : advertises(hello, method);
  return Object.entries(OPTIONAL[kind]).filter(([method]) => !has(method));
}

export function specScenarios(kind: PluginKind): ConformanceScenario[] {
  const launched =
    (check: (session: PluginSession, limit: number, hello: Hello) => Promise<string>) =>
    async (trial: ConformanceTrial) => {
      const { session, hello } = await trial.launchAs(kind);
      return check(session, trial.rig.limit(CALL_MS), hello);
    };
  const optionalMethods = launched(async (session, limit, hello) => {
    const unknown = await unknownAmong(leftOut(kind, hello), session, limit);
    if (unknown.length > 0) fail(`Answered with ${METHOD_NOT_FOUND} where ${NOT_SUPPORTED} is due: ${show(unknown)}`);
    return 'What it leaves out is refused properly.';
  });
  const scenarios: ConformanceScenario[] = [
    ...(kind === 'provider' ? [{ ...handshake(kind), name: 'spec-plugin-kind' }] : []),
    {
      name: 'spec-manifest',
      description: '--manifest prints a manifest that agrees with the handshake',
      run: manifest,
    },
    { name: 'spec-protocol-version', description: 'The protocol has the major version 1', run: protocolVersion },
    { name: 'spec-ping', description: '$/ping is answered', run: launched(ping) },
    {
      name: 'spec-shutdown-exit',
      description: 'shutdown is answered, and exit ends the process',
      run: launched(shutDown),
    },
    {
      name: 'spec-advertised-methods',
      description: 'Every advertised method exists',
      run: launched(advertisedMethods),
    },
    {
      name: 'spec-optional-methods',
      description: `An optional method that is left out answers ${NOT_SUPPORTED}`,
      run: (trial, hello) =>
        leftOut(kind, hello).length > 0 ? optionalMethods(trial) : skip('No optional method is left out.'),
    },
  ];
  return scenarios.map((scenario) => ({ ...scenario, advisory: true }));
}
