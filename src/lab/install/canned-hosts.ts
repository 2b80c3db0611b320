/** Answers for named hosts, from crosslab.yaml. The names lead to the sandbox's loopback, and the runner replies. */

import { createServer, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Config } from '../../capability/config.ts';
import { LabError, messageOf } from '../../contract/errors.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { certify } from '../../util/certificate.ts';

/** By which Node, Deno, Python, Go, Rust and curl are told whom to trust. */
const TRUST = ['NODE_EXTRA_CA_CERTS', 'DENO_CERT', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'];

type Replies = Config['hosts'][string];

/** The first reply that fits. In its path `*` stands for anything, and a query names what the request's must hold. */
export function replyFor(replies: Replies, method: string, url: URL): Replies[number] | undefined {
  return replies.find((reply) => {
    const [path = '', query] = reply.path.split(/\?(.*)/s);
    const pattern = path
      .split('*')
      .map((piece) => piece.replace(/[^\w/]/g, '\\$&'))
      .join('.*');
    return (
      (reply.method?.toUpperCase() ?? method) === method &&
      [url.pathname, unescapeUrl(url.pathname)].some((it) => new RegExp(`^${pattern}$`).test(it)) &&
      [...new URLSearchParams(query)].every(([name, value]) => url.searchParams.getAll(name).includes(value))
    );
  });
}

/** Returns the variables that make a program trust the replies. A request that none fits counts as a try at the network. */
export async function serveHosts(sandbox: Sandbox, hosts: Config['hosts']): Promise<Record<string, string>> {
  const byName = new Map(Object.entries(hosts).map(([name, replies]) => [name.toLowerCase(), replies]));
  if (byName.size === 0) return {};
  const refusal = (why: string) =>
    new LabError(
      `The \`hosts\` of crosslab.yaml cannot be served: ${why}.`,
      'Use --sandbox docker, or install bubblewrap.',
    );
  if (!sandbox.hasOwnNetwork) throw refusal('this sandbox has no network of its own');

  const answer: RequestListener = (request, response) => {
    const [address, method = ''] = [`http://${request.headers.host}${request.url}`, request.method];
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const reply = url && replyFor(byName.get(url.hostname) ?? [], method, url);
    request.resume().once('end', () => {
      if (!reply) {
        sandbox.refusedHosts.add(`${url?.hostname} (${method} ${url?.pathname})`);
        return void response.writeHead(502).end('crosslab.yaml has no reply for this request.');
      }
      const { status, headers, json, body = '' } = reply;
      response.setHeader('content-type', json === undefined ? 'text/plain; charset=utf-8' : 'application/json');
      response.writeHead(status, headers).end(json === undefined ? body : JSON.stringify(json));
    });
  };
  const { authority, ...identity } = await certify([...byName.keys()]);
  const servers = { 80: createServer(answer), 443: createSecureServer(identity, answer) };
  for (const [port, server] of Object.entries(servers)) {
    await sandbox
      .listen((socket) => server.emit('connection', socket), Number(port))
      .catch((error) => {
        throw refusal(messageOf(error));
      });
  }
  await sandbox.adoptHosts([...byName.keys()]);
  const file = `${sandbox.paths.lab}/authority.pem`;
  await sandbox.write(file, authority);
  return Object.fromEntries(TRUST.map((name) => [name, file]));
}
