import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { messageOf } from '../../../contract/errors.ts';
import { describeExit } from '../../../rpc/client.ts';
import { eventually } from '../../../util/waiting.ts';
import { carry } from '../carry.ts';
import type { Rig } from '../rig.ts';
import type { PluginSession } from '../session.ts';
import { fill, type HttpStimulus, type Stimulus } from '../settings.ts';
import { fail, show } from '../verdict.ts';

const LIMIT_MS = 10_000;

/** Does, inside the sandbox, what should make a trigger fire. */
export async function stimulate(rig: Rig, { placeholders, env }: PluginSession, stimulus: Stimulus): Promise<void> {
  const { sandbox } = rig;
  const { http, file } = fill(stimulus, placeholders);
  if (http) return send(rig, http, Number(http.port ?? placeholders.port));
  if (file) return sandbox.write(`${placeholders.dir}/${file.path}`, file.content);

  const argv = fill(await carry(sandbox, rig.plugin.stimulusArgv), placeholders);
  const ran = await sandbox.run({ argv, cwd: placeholders.dir, env, signal: AbortSignal.timeout(rig.limit(LIMIT_MS)) });
  if (ran.code !== 0) fail(`The stimulus command ${describeExit(ran)}. Its stderr: ${show(ran.stderr)}`);
}

async function send(rig: Rig, { method, path, headers, body, sign }: HttpStimulus, port: number): Promise<void> {
  const limit = rig.limit(LIMIT_MS);
  const socket = await eventually(limit, () => rig.sandbox.connect(port).catch(() => undefined));
  if (!socket)
    fail(`The stimulus found nothing listening on port ${port}.`, 'Tell the plugin its port: use ${port} in env.');
  const signature = sign && {
    [sign.header]: sign.prefix + createHmac(sign.algorithm, sign.secret).update(body).digest(sign.encoding),
  };
  let response: IncomingMessage;
  try {
    const outgoing = request({
      createConnection: () => socket,
      signal: AbortSignal.timeout(limit),
      method,
      path,
      headers: { host: `127.0.0.1:${port}`, 'content-type': 'application/json', ...headers, ...signature },
    });
    outgoing.on('error', () => {}); // Once there is a response, the connection no longer matters.
    [response] = await once(outgoing.end(body), 'response');
  } catch (error) {
    fail(`The stimulus ${method} ${path} got no response: ${messageOf(error)}`);
  }
  response.resume();
  if ((response.statusCode ?? 0) >= 400)
    fail(`The stimulus ${method} ${path} was answered with HTTP ${response.statusCode}.`);
}
