/** What runs beside the agent: canned hosts, mocks and the subject's HTTP servers. */

import { type Part, partsOf, type Server, type Subject } from '../../capability/subject.ts';
import { expand } from '../../install/placeholders.ts';
import { takeTurn } from '../../sandbox/shared-ports.ts';
import { startHttpServer } from '../../sandbox/start-http.ts';
import { serveHosts } from './canned-hosts.ts';
import type { Mocks } from './mocks.ts';
import type { Destination } from './place-parts.ts';

const SERVER_START_MS = 60_000;

/** An installation, as far as starting these needs it. */
interface ServiceHost extends Destination {
  subject: Subject;
  parts: Part[];
  mocks: Mocks;
  started: Map<string, () => string>;
}

export async function startServices(host: ServiceHost): Promise<void> {
  const { lab, subject, serverTaps } = host;
  const { start = {}, hosts, env } = subject.config;
  const trust = await serveHosts(lab.sandbox, hosts);
  for (const variables of [lab.sandbox.env, serverTaps.env]) Object.assign(variables, trust);
  serverTaps.watching ||= Object.keys(trust).length > 0;
  const isServers = (name: string) => partsOf(subject.parts, 'server').some((it) => it.name === name && it.url);
  // Which ports a mock opens is not known, so there is one turn for all. Taken first, it also keeps two cells from
  // each holding a port that the other wants.
  if (Object.keys(start).length > 0) await takeTurn(lab.sandbox, "the ports of a subject's `start` commands");
  for (const [name, words] of Object.entries(start)) {
    const argv = words.map((word) => expand(word, host.placeholders));
    if (!isServers(name)) await host.mocks.start(name, { argv, cwd: host.root, env });
  }
  await Promise.all(partsOf(host.parts, 'server').map((it) => startServer(it, host)));
}

/** Starts an HTTP server by the author's command, and waits until it listens or ends. */
async function startServer(part: Server, host: ServiceHost): Promise<void> {
  const argv = host.subject.config.start?.[part.name]?.map((word) => expand(word, host.placeholders));
  const { url = '' } = host.expanded(part);
  if (!argv || !URL.canParse(url)) return;
  const command = { argv, cwd: host.root, env: host.subject.config.env };
  const { stderr, problem } = await startHttpServer(host.lab.sandbox, command, new URL(url), SERVER_START_MS);
  host.started.set(part.name, () => stderr() + (problem ? `\n${problem}` : ''));
}
