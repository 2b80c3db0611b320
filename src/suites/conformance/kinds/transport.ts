import * as z from 'zod';
import { eventually } from '../../../util/waiting.ts';
import { healthSchema } from '../protocol.ts';
import { fill } from '../settings.ts';
import type { ConformanceScenario, ConformanceTrial } from '../trial.ts';
import { fail, shaped, show } from '../verdict.ts';
import { handshake } from './handshake.ts';

const START_MS = 5000;
const CALL_MS = 3000;

const startedSchema = z.object({ bound_addr: z.string(), started_at: z.string() });
const transportSchema = z.object({
  kinds: z.array(z.string()),
  supports_streaming: z.boolean(),
  supports_websocket: z.boolean(),
});

async function start(trial: ConformanceTrial) {
  const { rig } = trial;
  const { session } = await trial.launch();
  const { dir, port } = session.placeholders;
  const address = `127.0.0.1:${port}`;
  const params = {
    control_socket_path: `${dir}/control.sock`,
    project_root: dir,
    bind_addr: address,
    ...fill({ config: rig.plugin.settings.config }, session.placeholders),
  };
  const answer = await session.rpc.request('transport/start', params, rig.limit(START_MS));
  const result = await trial.opening(session, 'transport/start', answer);
  const { bound_addr: bound } = shaped(startedSchema, result, 'The result of transport/start');
  return { session, address, bound, accepts: () => rig.sandbox.accepts(Number(port)) };
}

async function startAndShutDown(trial: ConformanceTrial): Promise<string> {
  const limit = trial.rig.limit(CALL_MS);
  const { session, address, accepts } = await start(trial);
  // A port that opens late would otherwise look closed.
  const opened = await eventually(limit, accepts);
  await session.call('transport/shutdown', {}, limit);
  if (!(await eventually(limit, async () => !(await accepts())))) {
    fail(`${address} still accepts connections after transport/shutdown.`);
  }
  return opened ? 'The port closed on shutdown.' : 'Both calls succeeded, though the port never opened.';
}

async function describeItself(trial: ConformanceTrial): Promise<string> {
  const { session } = await trial.launch();
  const limit = trial.rig.limit(CALL_MS);
  shaped(transportSchema, await session.call('transport/schema', {}, limit), 'The result of transport/schema');
  const health = shaped(healthSchema, await session.call('health/check', {}, limit), 'The result of health/check');
  return `Both are well formed; it is ${health.status}.`;
}

async function serve(trial: ConformanceTrial): Promise<string> {
  const limit = trial.rig.limit(CALL_MS);
  const { session, address, bound, accepts } = await start(trial);
  if (bound.replace(/^localhost:/, '127.0.0.1:') !== address) {
    fail(`bound_addr is ${show(bound)}, but ${address} was asked for.`);
  }
  if (!(await eventually(limit, accepts))) fail(`Nothing accepts connections at ${address}.`);
  await session.call('transport/shutdown', {}, limit);
  return 'The port accepted a connection.';
}

export const transportScenarios = (): ConformanceScenario[] => [
  handshake('transport'),
  { name: 'start-shutdown', description: 'start and shutdown succeed, and the port closes', run: startAndShutDown },
  { name: 'schema-health', description: 'transport/schema and health/check are well formed', run: describeItself },
  { name: 'serve-and-accept', description: 'The address asked for is reported, and accepts a connection', run: serve },
];
