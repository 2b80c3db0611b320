import type { ServerSpec } from '../install/servers.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Endpoint } from './http.ts';
import { StdioWire } from './stdio-wire.ts';
import type { Wire } from './wire.ts';

/** Opens a fresh process or connection. A URL is reached inside `sandbox`, or without one from this machine. */
export async function openWire(server: ServerSpec, sandbox: Sandbox | undefined, signal?: AbortSignal): Promise<Wire> {
  const { transport, command = '', args, cwd, env, url = '', headers } = server;
  if (transport === 'stdio' && sandbox) return StdioWire.start(sandbox, { argv: [command, ...args], cwd, env });
  const endpoint = endpointOf(new URL(url), headers, sandbox);
  if (transport === 'sse') return new (await import('./sse-wire.ts')).SseWire(endpoint, signal);
  return new (await import('./streamable-wire.ts')).StreamableWire(endpoint, signal);
}

export function endpointOf(url: URL, headers: Record<string, string>, sandbox: Sandbox | undefined): Endpoint {
  return { url, headers, connect: sandbox && (({ port, hostname }) => sandbox.connect(Number(port || 80), hostname)) };
}

/** Why an entry cannot even be tried, as a sentence. */
export function entryProblem({ transport, command, url = '' }: ServerSpec): string | undefined {
  if (transport === 'stdio') return command ? undefined : 'The server has no command.';
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? undefined : 'The server has no valid http or https URL.';
}

/** Whether a sandbox, which has only plain loopback, can reach this URL. */
export function isSandboxUrl(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  return protocol === 'http:' && ['localhost', '127.0.0.1', '0.0.0.0', '[::1]'].includes(hostname);
}
