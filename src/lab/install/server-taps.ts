import type { Server } from '../../capability/subject.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { digest, shellQuote } from '../../util/text.ts';
import { type ServerTraffic, trafficOf } from '../evidence/server-traffic.ts';

/** For each stream of each start. Past it, a stream still flows but is no longer kept. */
const KEPT_KILOBYTES = 32 * 1024;

/** The server replaces the shell, so it is the agent's own child: signals and its exit code pass as they would. */
const tap = (log: string, start: string) => `#!/bin/bash
crosslab_keep() { PATH=/usr/bin:/bin; trap '' XFSZ; ulimit -f ${KEPT_KILOBYTES}; exec tee ${log}/$$.$1 2>/dev/null; }
exec 3<&0
${start} "$@" < <(crosslab_keep in <&3) > >(crosslab_keep out 3<&-) 2> >(crosslab_keep err >&2 3<&-) 3<&-
`;

/** Records what an agent and a stdio server say to each other, so that a result is compared with that very answer. */
export class ServerTaps {
  /** Whether every server is to be tapped. Set it before the install. */
  watching = false;
  readonly #sandbox: Sandbox;
  readonly #logs = new Map<Server, string>();

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Agents differ in how they resolve a path or a variable in `command`, and a tap in its place would hide that. */
  static canStandIn({ command = '', env, path }: Server): boolean {
    return /^[\w.-]+$/.test(command) && env.PATH === undefined && path !== undefined;
  }

  /** Writes a program, on the PATH, that runs its arguments, or `command` with them. Returns its path. */
  async script(server: Server, { command, cwd }: { command?: string; cwd?: string | undefined } = {}): Promise<string> {
    const sandbox = this.#sandbox;
    const name = `crosslab-tap-${digest(server.file, server.name).slice(0, 6)}`;
    const [path, log] = [`${sandbox.paths.lab}/bin/${name}`, `${sandbox.paths.lab}/taps/${name}`];
    this.#logs.set(server, log);
    const start = `${cwd ? `cd ${shellQuote([cwd])} && ` : ''}exec ${shellQuote(command ? [command] : [])}`;
    await sandbox.writeTree(log, [{ path: '.', type: 'dir' }]);
    await sandbox.write(path, tap(shellQuote([log]), start), 0o755);
    return path;
  }

  has(server: Server): boolean {
    return this.#logs.has(server);
  }

  /** What was said since the last call. Undefined if the server was not started through a tap. */
  async take(server: Server): Promise<ServerTraffic | undefined> {
    const log = this.#logs.get(server);
    const entries = log ? await this.#sandbox.readTree(log) : [];
    await this.#sandbox.remove(entries.map(({ path }) => `${log}/${path}`));
    const texts = new Map(entries.map((entry) => [entry.path, entry.type === 'file' ? entry.data.toString() : '']));
    const starts = [...texts.keys()].flatMap((name) => (name.endsWith('.in') ? Number.parseInt(name, 10) : []));
    const streams = starts
      .sort((a, b) => a - b)
      .map((pid) => ['in', 'out', 'err'].map((stream) => texts.get(`${pid}.${stream}`) ?? ''))
      .map(([input = '', output = '', stderr = '']) => ({ input, output, stderr }));
    return streams.length > 0 ? trafficOf(streams) : undefined;
  }
}
